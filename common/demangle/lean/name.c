//     Shop.find?             Shop_find_x3f
//     Shop.net_price._boxed  Shop_net__price___boxed
//     _private.Shop.0.tax    __private_Shop_0__tax
//     a_.b                   a___00b
//
// Underscores double, so an odd run of them holds one that starts an escape or separates parts.
// "00" marks the start of a string that could otherwise be misread.
#include "demangle/lean/name.h"

#include "base/text/stride.h"
#include "base/text/utf8.h"

static void clear(struct lean_name *name)
{
    name->parts.count = name->text.size = 0;
    name->is_plain = false;
    buf_room(&name->text, 1);
}

static inline void begin_part(struct lean_name *name, bool is_number)
{
    VEC_PUSH(name->parts, (struct lean_part){name->text.size, 0, is_number});
}

static void finish(struct lean_name *name)
{
    stride_pad(&name->text);
    size_t end = name->text.size;
    for (size_t i = name->parts.count; i-- > 0; end = name->parts.at[i].start)
        name->parts.at[i].size = end - name->parts.at[i].start;
}

static bool is_underscore(char c)
{
    return c == '_';
}

// Takes "x3f", "u03bb" or "U0001d55c" off the front.
static inline bool skip_escape(struct span *text, uint32_t *code)
{
    size_t digits = span_starts(*text, "x")   ? 2
                    : span_starts(*text, "u") ? 4
                    : span_starts(*text, "U") ? 8
                                              : 0;
    if (digits == 0 || text->size <= digits)
        return false;
    *code = 0;
    for (size_t i = 1; i <= digits; i++) {
        if (hex_value(text->data[i]) < 0 || is_upper(text->data[i]))
            return false;
        *code = *code << 4 | (uint32_t)hex_value(text->data[i]);
    }
    *text = span_from(*text, digits + 1);
    return true;
}

static bool starts_with_digit(struct span text)
{
    return text.size && is_digit(text.data[0]);
}

static bool is_part_empty(const struct lean_name *name)
{
    return name->text.size == VEC_LAST(name->parts).start;
}

// Decodes strings up to the end, or up to a part that begins with a digit. Only the first can be
// marked, and so be empty.
static bool decode_strings(struct lean_name *name, struct span *text, bool marked)
{
    for (;;) {
        stride_add(&name->text, span_skip_while(text, is_alnum));
        if (text->size == 0)
            return marked || !is_part_empty(name);
        struct span run = span_skip_while(text, is_underscore);
        bool odd = run.size % 2;
        uint32_t code = 0;
        if (run.size == 0 || (odd && text->size == 0))
            return false;
        bool escape = odd && skip_escape(text, &code);
        bool is_last = odd && !escape && starts_with_digit(*text);
        if (odd && !escape && !is_last) {
            if (!marked && is_part_empty(name))
                return false;
            // The doubled ones begin the next string.
            begin_part(name, false);
            marked = false;
        }
        stride_add(&name->text, span_head(run, run.size / 2));
        if (is_last)
            return marked || !is_part_empty(name);
        if (escape) {
            if (!utf8_is_scalar(code))
                return false;
            utf8_add(&name->text, code);
            name->is_plain = false;
        }
    }
}

bool lean_name_decode(struct lean_name *name, struct span mangled)
{
    clear(name);
    name->is_plain = true;
    buf_set(&name->padded, mangled);
    stride_pad(&name->padded);
    mangled = buf_span(&name->padded);
    do {
        bool marked = span_skip(&mangled, "00");
        begin_part(name, !marked && starts_with_digit(mangled));
        if (VEC_LAST(name->parts).is_number) {
            buf_add(&name->text, span_skip_while(&mangled, is_digit));
            // The compiler's static data ends in a bare number, as in "_value_aux_0".
            bool is_last = mangled.size == 0 ? name->parts.count > 1 : span_is(mangled, "_");
            if (is_last)
                break;
            if (!span_skip(&mangled, "__") || mangled.size == 0)
                return false;
        } else if (!decode_strings(name, &mangled, marked)) {
            return false;
        }
    } while (mangled.size);
    finish(name);
    return true;
}

void lean_encode_string(struct span string, struct buf *out)
{
    while (buf_add(out, span_skip_while(&string, is_alnum)), string.size) {
        uint32_t code = utf8_next(&string);
        if (code == '_')
            buf_add_string(out, "__");
        else if (code < 0x100)
            buf_printf(out, "_x%02x", code);
        else if (code < 0x10000)
            buf_printf(out, "_u%04x", code);
        else
            buf_printf(out, "_U%08x", code);
    }
}

static bool could_be_misread(struct span mangled)
{
    uint32_t code;
    span_skip_while(&mangled, is_underscore);
    return mangled.size == 0 || starts_with_digit(mangled) || skip_escape(&mangled, &code);
}

void lean_name_encode(const struct lean_name *name, struct buf *out)
{
    struct buf string = {0};
    for (size_t i = 0; i < name->parts.count; i++) {
        struct span text = lean_part_text(name, name->parts.at[i]);
        if (i > 0)
            buf_add_char(out, '_');
        if (name->parts.at[i].is_number) {
            buf_add(out, text);
            buf_add_char(out, '_');
            continue;
        }
        string.size = 0;
        lean_encode_string(text, &string);
        if (could_be_misread(buf_span(&string)) ||
            (i > 0 && span_ends(lean_part_text(name, name->parts.at[i - 1]), "_")))
            buf_add_string(out, "00");
        buf_add(out, buf_span(&string));
    }
    buf_free(&string);
}

void lean_name_parse(struct lean_name *name, struct span text)
{
    clear(name);
    bool may_close = true; // once a search has failed, no later one can succeed
    for (bool more = true; more; more = span_skip(&text, ".")) {
        struct span part = text;
        size_t size = SPAN_NONE;
        if (may_close && span_skip(&part, "«")) {
            size = span_find(part, "».");
            if (size == SPAN_NONE && span_ends(part, "»"))
                size = part.size - strlen("»");
            may_close = size != SPAN_NONE;
        }
        bool quoted = size != SPAN_NONE;
        part =
            quoted ? span_head(part, size) : span_head(text, MIN(span_index(text, '.'), text.size));
        text =
            span_between(part.data + part.size + (quoted ? strlen("»") : 0), text.data + text.size);
        begin_part(name,
                   !quoted && span_is_digits(part) && (part.size == 1 || part.data[0] != '0'));
        buf_add(&name->text, part);
    }
    finish(name);
}

struct lean_range {
    uint32_t first, last;
};

static bool is_in_ranges(uint32_t code, const struct lean_range *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (code >= ranges[i].first && code <= ranges[i].last)
            return true;
    return false;
}

static bool is_identifier(struct span text)
{
    // The gaps are the signs that Lean's syntax uses: × ÷ Π Σ λ.
    static const struct lean_range letters[] = {
        {'a', 'z'},     {'A', 'Z'},       {'_', '_'},       {0xc0, 0xd6},       {0xd8, 0xf6},
        {0xf8, 0x17f},  {0x391, 0x39f},   {0x3a1, 0x3a2},   {0x3a4, 0x3a9},     {0x3b1, 0x3ba},
        {0x3bc, 0x3fb}, {0x1f00, 0x1ffe}, {0x2100, 0x214f}, {0x1d49c, 0x1d59f},
    };
    static const struct lean_range followers[] = {
        {'0', '9'},       {'\'', '\''},     {'!', '!'},       {'?', '?'},
        {0x2080, 0x2089}, {0x2090, 0x209c}, {0x1d62, 0x1d6a}, {0x2c7c, 0x2c7c},
    };
    if (text.size == 0 || !is_in_ranges(utf8_next(&text), letters, COUNT_OF(letters)))
        return false;
    while (span_skip_while(&text, is_alnum), text.size) {
        uint32_t code = utf8_next(&text);
        if (!is_in_ranges(code, letters, COUNT_OF(letters)) &&
            !is_in_ranges(code, followers, COUNT_OF(followers)))
            return false;
    }
    return true;
}

static void add_printable(struct span text, struct buf *out)
{
    while (text.size) {
        uint32_t code = utf8_next(&text);
        bool breaks =
            code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0x2028 || code == 0x2029;
        utf8_add(out, breaks ? ' ' : code);
    }
}

void lean_name_print(const struct lean_name *name, const struct lean_part *parts, size_t count,
                     bool quote, struct buf *out)
{
    for (size_t i = 0; i < count; i++) {
        struct span text = lean_part_text(name, parts[i]);
        if (i > 0)
            buf_add_char(out, '.');
        bool is_plain = name->is_plain && text.size && !starts_with_digit(text);
        if (is_plain || parts[i].is_number || is_identifier(text)) {
            stride_add(out, text);
            continue;
        }
        buf_add_string(out, quote ? "«" : "");
        add_printable(text, out);
        buf_add_string(out, quote ? "»" : "");
    }
}

void lean_name_free(struct lean_name *name)
{
    free(name->parts.at);
    buf_free(&name->text);
    buf_free(&name->padded);
}
