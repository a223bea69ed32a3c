//     plus_                  +         a trailing _ says that something was encoded
//     X5BX5Deq_              []=
//     grXC3XB6XC3X9Fe_       größe
//     geo95utilZshape95math  geo_util.shape_math
//
// The encoding is not reversible ("eq" may be "=" or letters), so the likeliest reading is taken.
#include "demangle/nim/name.h"

#include "base/mem.h"

static bool skip_operator_word(struct span *text, char *sign)
{
    static const char signs[] = "$%&^!?*+-/\\=<>~:.@|";
    static const char *const words[] = {
        "dollar",    "percent", "amp", "roof", "emark", "qmark", "star", "plus", "minus", "slash",
        "backslash", "eq",      "lt",  "gt",   "tilde", "colon", "dot",  "at",   "bar"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (span_skip(text, words[i])) {
            *sign = signs[i];
            return true;
        }
    }
    return false;
}

// Takes "XC3" off the front, if it is a byte past ASCII or one of `allowed`.
static bool skip_escape(struct span *text, const char *allowed, char *byte)
{
    if (text->size < 3 || text->data[0] != 'X')
        return false;
    int high = hex_value(text->data[1]), low = hex_value(text->data[2]);
    if (high < 0 || low < 0 || is_lower(text->data[1]) || is_lower(text->data[2]))
        return false;
    *byte = (char)(high << 4 | low);
    if (high < 8 && span_index(span_of(allowed), *byte) == SPAN_NONE)
        return false;
    *text = span_from(*text, 3);
    return true;
}

static bool add_operator(struct span text, struct buf *out)
{
    size_t size = out->size;
    char sign;
    while (skip_operator_word(&text, &sign) || skip_escape(&text, "[]{}()", &sign))
        buf_add_char(out, sign);
    if (text.size)
        out->size = size;
    return text.size == 0;
}

static bool is_hook(struct span text)
{
    static const char *const hooks[] = {"destroy", "copy",     "sink",     "trace",
                                        "dup",     "wasMoved", "deepCopy", "deepcopy"};
    return span_is_one_of(text, hooks, COUNT_OF(hooks));
}

static bool add_identifier(struct span text, struct buf *out)
{
    bool decoded = false;
    while (text.size) {
        char byte;
        if (skip_escape(&text, "'`", &byte)) {
            decoded = true;
        } else {
            byte = text.data[0];
            text = span_from(text, 1);
        }
        buf_add_char(out, byte);
    }
    return decoded;
}

bool nim_add_name(struct span mangled, struct buf *out)
{
    if (span_chop(&mangled, "_"))
        return nim_add_encoded_name(mangled, out);
    buf_add(out, mangled);
    return false;
}

bool nim_add_encoded_name(struct span mangled, struct buf *out)
{
    if (mangled.size && add_operator(mangled, out))
        return true;
    struct span rest = mangled;
    bool hook = span_skip(&rest, "eq") && is_hook(rest);
    if (hook || span_skip(&mangled, "colon")) {
        buf_add_char(out, hook ? '=' : ':');
        add_identifier(hook ? rest : mangled, out);
        return true;
    }
    bool setter = span_chop(&mangled, "eq"), decoded = add_identifier(mangled, out);
    if (setter)
        buf_add_char(out, '=');
    return setter || decoded;
}

bool nim_has_letter_escape(struct span mangled)
{
    for (size_t i = 0; i < mangled.size; i++) {
        struct span rest = span_from(mangled, i);
        char lead, next;
        if (skip_escape(&rest, "", &lead) && skip_escape(&rest, "", &next))
            return true;
    }
    return false;
}

// Takes the decimal code of one byte off a run of digits. 0 if it is none that a path would hold.
static unsigned skip_code(struct span *digits)
{
    size_t width = span_starts(*digits, "1") || span_starts(*digits, "2") ? 3 : 2;
    uint64_t code;
    if (digits->size < width || !span_to_number(span_head(*digits, width), &code))
        return 0;
    bool likely = code >= 128 ? code < 0xf5
                              : is_digit((char)code) || is_upper((char)code) || code == '_' ||
                                    code == '-' || code == ' ' || code == '+';
    if (!likely)
        return 0;
    *digits = span_from(*digits, width);
    return (unsigned)code;
}

// If digits may be literal, only a coded digit or a coded character past ASCII shows they are not.
static bool add_codes(struct span digits, bool needs_evidence, struct buf *out)
{
    size_t size = out->size;
    bool evidence = false;
    for (unsigned code, previous = 0; (code = skip_code(&digits)); previous = code) {
        evidence |= is_digit((char)code) || (previous >= 0xc2 && code >= 0x80 && code < 0xc0);
        buf_add_char(out, (char)code);
    }
    if (digits.size == 0 && (evidence || !needs_evidence))
        return true;
    out->size = size;
    return false;
}

// Longer than any acronym. It keeps a long run of digits linear, as each digit is tried in turn.
enum { MOST_CAPITALS = 16 };

static bool starts_with_capitals(struct span digits)
{
    for (int capitals = 0; digits.size && capitals < MOST_CAPITALS; capitals++)
        if (!is_upper((char)skip_code(&digits)))
            return false;
    return digits.size == 0;
}

// Since 2.2 digits stand for themselves, amid the codes of underscores and capitals.
static void add_mixed_digits(struct span digits, struct span after, struct buf *out)
{
    bool before_letter = after.size && is_lower(after.data[0]);
    while (digits.size) {
        if ((span_starts(digits, "95") && digits.size + after.size > 2) ||
            (before_letter && starts_with_capitals(digits))) {
            buf_add_char(out, (char)skip_code(&digits));
        } else {
            buf_add_char(out, digits.data[0]);
            digits = span_from(digits, 1);
        }
    }
}

bool nim_add_module(struct span mangled, bool digits_may_be_literal, struct buf *out)
{
    // The climb from the project to a library says nothing about the module.
    while (span_skip(&mangled, "OOZ"))
        continue;
    if (mangled.size == 0 || span_starts(mangled, "Z") || span_ends(mangled, "Z"))
        return false;
    while (buf_add(out, span_skip_while(&mangled, is_lower)), mangled.size) {
        struct span digits = span_skip_while(&mangled, is_digit);
        if (digits.size == 0) {
            if (!span_skip(&mangled, "Z") && !span_skip(&mangled, "O"))
                return false;
            buf_add_char(out, '.');
        } else if (!add_codes(digits, digits_may_be_literal, out)) {
            if (!digits_may_be_literal)
                return false;
            add_mixed_digits(digits, mangled, out);
        }
    }
    return true;
}

// "@mgeo@sshape.nim" is encoded as a name is. So "ats" is a slash unless it ends a directory or a
// file, as in "stats"; "dot" and "minus" are signs in a package's version.
static char skip_path_byte(struct span *path)
{
    struct span rest = *path;
    char byte = 0;
    if (span_skip(&rest, "ats"))
        byte = rest.size && !span_starts(rest, "ats") ? '.' : '\0';
    else if (skip_operator_word(&rest, &byte))
        byte =
            (char)((byte == '.' || byte == '-') && rest.size && is_digit(rest.data[0]) ? byte : 0);
    else if (!skip_escape(&rest, " ", &byte))
        byte = 0;
    if (byte == 0) {
        byte = path->data[0];
        rest = span_from(*path, 1);
    }
    *path = rest;
    return byte;
}

bool nim_add_setup_path(struct span word, struct buf *out)
{
    if (!span_chop(&word, "Init000"))
        return false;
    span_chop(&word, "Dat");
    if (!span_chop(&word, "dotnim_") ||
        !(span_skip(&word, "atm") || span_skip(&word, "atp") || span_skip(&word, "atn")))
        return false;
    while (span_skip(&word, "dotdotats"))
        continue;
    while (word.size)
        buf_add_char(out, skip_path_byte(&word));
    return true;
}

// MD5 in base 64, where "9a", "9b" and "9c" stand for the last three symbols.
bool nim_is_hash(struct span text)
{
    size_t symbols = 0;
    char last = 0;
    for (size_t i = 0; i < text.size; i++, symbols++) {
        last = text.data[i];
        if (!is_alnum(last) || (last == '9' && (++i == text.size || !strchr("abc", text.data[i]))))
            return false;
    }
    return symbols == 22 && strchr("AQgw", last);
}
