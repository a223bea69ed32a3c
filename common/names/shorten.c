// Names as g++, rustc and the JVM's profilers write them:
//
//     void std::__sort<Item*, by_price::{lambda(Item&)#1}>(Item*, Item*) [clone .isra.0]
//     bool (anonymous namespace)::operator< <int>(Box<int> const&, Box<int> const&)
//     <alloc::vec::Vec<T,A> as core::ops::drop::Drop>::drop::h5f1d2c3b4a596877
//     java.util.HashMap.putVal(int, Object, Object, boolean, boolean)
//
// Brackets that follow no word are part of the name, as in "Cart.<init>" and "main.(*Cart).total".
#include "names/shorten.h"

#include "base/mem.h"
#include "base/text/width.h"

enum part_kind {
    PART_TEXT,
    PART_BLANK,      // between a return type, the qualified name and its tags
    PART_ARGUMENTS,  // "<int>", or Rust's "::<i32>"
    PART_PARAMETERS, // "(int)"
    PART_PADDING,    // Rust's hash, or a module inside its "<a::B as c::D>"
};

struct part {
    enum part_kind kind;
    struct span text;
};

struct name_reader {
    struct span rest;
    const char *type_end; // of the last "<a::B as c::D>", or else the start of the name
    bool follows_word;
    bool is_unbalanced; // so no more brackets are matched, which keeps the time linear
};

// Takes a word off the front. That includes the signs of a C++ operator, which are no brackets.
static bool skip_word(struct span *text)
{
    static const char *const signs[] = {"<=>", "<<", ">>", "->", "<", ">", "()"};
    if (span_skip(text, "(anonymous namespace)"))
        return true;
    struct span word = span_skip_while(text, is_symbol_char);
    if (!span_is(word, "operator"))
        return word.size > 0;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (span_skip(text, signs[i]))
            break;
    while (text->size && span_index(span_of("=+-*/%!&|^~[]"), text->data[0]) != SPAN_NONE)
        *text = span_from(*text, 1);
    if (text->size > 1 && text->data[0] == ' ' && (text->data[1] == '<' || is_alpha(text->data[1])))
        *text = span_from(*text, 1);
    return true;
}

// The size of the brackets that `text` begins with and all between them, or 0 if they do not close.
// Inside parentheses, "<" and ">" may be comparisons.
static size_t group_size(struct name_reader *reader, struct span text)
{
    size_t round = 0, angle = 0;
    for (struct span rest = text; rest.size && !reader->is_unbalanced;) {
        if (round + angle > 0 && (skip_word(&rest) || span_skip(&rest, "->")))
            continue;
        char c = rest.data[0];
        rest = span_from(rest, 1);
        round += c == '(';
        round -= c == ')' && round;
        angle += c == '<' && !round;
        angle -= c == '>' && !round;
        if (round + angle == 0)
            return text.size - rest.size;
    }
    reader->is_unbalanced = true;
    return 0;
}

static bool skip_group(struct name_reader *reader, const char *before, char bracket)
{
    struct span text = reader->rest;
    if (!span_skip(&text, before) || !text.size || text.data[0] != bracket)
        return false;
    size_t size = group_size(reader, text);
    if (size)
        reader->rest = span_from(text, size);
    return size > 0;
}

static bool skip_hash(struct span *text)
{
    struct span rest = *text;
    if (!span_skip(&rest, "::h") || span_skip_while(&rest, is_hex_digit).size != 16)
        return false;
    *text = rest;
    return true;
}

static enum part_kind skip_part(struct name_reader *reader)
{
    struct span *rest = &reader->rest;
    bool in_type = rest->data < reader->type_end;
    if (reader->follows_word) {
        if (skip_group(reader, "", '<') ||
            (!span_starts(*rest, "::<impl ") && skip_group(reader, "::", '<')))
            return PART_ARGUMENTS;
        if (skip_group(reader, "", '('))
            return PART_PARAMETERS;
        if (skip_hash(rest))
            return PART_PADDING;
    }
    if (skip_word(rest)) {
        reader->follows_word = !in_type || span_starts(*rest, "::<") || !span_skip(rest, "::");
        return reader->follows_word ? PART_TEXT : PART_PADDING;
    }
    char c = rest->data[0];
    if (c == '<' && !in_type)
        reader->type_end = rest->data + group_size(reader, *rest);
    *rest = span_from(*rest, 1);
    // As in "f[abi:cxx11](int)" and "<init>(int)", and after a letter that is not ASCII.
    reader->follows_word = c == ']' || c == '>' || c == '$' || (unsigned char)c >= 0x80;
    return c == ' ' && !in_type ? PART_BLANK : PART_TEXT;
}

static struct name_reader name_reader_of(struct span name)
{
    return (struct name_reader){name, name.data};
}

static bool read_part(struct name_reader *reader, struct part *part)
{
    const char *start = reader->rest.data;
    if (!reader->rest.size)
        return false;
    part->kind = skip_part(reader);
    part->text = span_between(start, reader->rest.data);
    return true;
}

static bool is_at_tags(struct span rest)
{
    return span_starts(rest, "[") || span_starts(rest, "spec at ") || span_starts(rest, ".") ||
           (span_starts(rest, "(") && !span_starts(rest, "(anonymous namespace)"));
}

// The qualified name: the last word that has parameters, less those. If none has any, it is all the
// words before the tags, as in "block in tax". `tags` gets what follows it.
static struct span find_qualified(struct span name, struct span *tags)
{
    struct name_reader reader = name_reader_of(name);
    struct span found = {name.data}, word = found;
    bool is_chosen = true, has_parameters = false;
    *tags = span_of("");
    for (struct part part; read_part(&reader, &part);) {
        // The body of "f() const::{lambda()#1}" is still part of the name.
        if (part.kind == PART_BLANK && !span_starts(reader.rest, "const::")) {
            if (is_chosen)
                *tags = span_between(part.text.data, name.data + name.size);
            if (is_at_tags(reader.rest))
                break;
            word = span_head(reader.rest, 0);
            is_chosen = !has_parameters;
            continue;
        }
        has_parameters |= part.kind == PART_PARAMETERS;
        is_chosen |= part.kind == PART_PARAMETERS;
        if (part.kind != PART_PARAMETERS)
            word = span_between(word.data, reader.rest.data);
        if (is_chosen) {
            found = has_parameters ? word : span_between(name.data, reader.rest.data);
            *tags = span_of("");
        }
        // A JVM's descriptor ends in the return type, as in "put(II)Ljava/lang/Object".
        if (part.kind == PART_PARAMETERS && reader.rest.size && is_upper(reader.rest.data[0]))
            span_skip_while(&reader.rest, is_not_blank);
    }
    span_skip(tags, " const");
    return found;
}

// Adds a group with the mark in place of its contents, unless that would be no shorter.
static void add_elided(struct buf *out, struct span group, const char *mark)
{
    size_t opening = span_starts(group, "::") ? 3 : 1;
    if (group.size - opening - 1 <= width_of(span_of(mark))) {
        buf_add(out, group);
        return;
    }
    buf_add(out, span_head(group, opening));
    buf_add_string(out, mark);
    buf_add_char(out, group.data[group.size - 1]);
}

void name_add_form(struct buf *out, struct span name, enum name_form form, const char *mark)
{
    if (form >= NAME_WITHOUT_TYPES) {
        struct span tags, qualified = find_qualified(name, &tags);
        name = form == NAME_BARE ? qualified : span_between(qualified.data, name.data + name.size);
    }
    struct name_reader reader = name_reader_of(name);
    for (struct part part; read_part(&reader, &part);) {
        enum name_form goes_at =
            part.kind == PART_ARGUMENTS ? NAME_WITHOUT_ARGUMENTS : NAME_WITHOUT_TYPES;
        if (part.kind == PART_TEXT || part.kind == PART_BLANK || form < goes_at)
            buf_add(out, part.text);
        else if (part.kind != PART_PADDING && form != NAME_BARE)
            add_elided(out, part.text, mark);
    }
}

static bool is_separator(char c)
{
    return c == '.' || c == ':';
}

void name_shorten(struct buf *out, struct span name, size_t width, const char *mark)
{
    size_t start = out->size;
    for (enum name_form form = NAME_WHOLE; form < NAME_BARE; form++) {
        name_add_form(out, name, form, mark);
        if (width_of(span_from(buf_span(out), start)) <= width)
            return;
        out->size = start;
    }
    struct buf bare = {0};
    name_add_form(&bare, name, NAME_BARE, mark);
    bare.size -= span_ends(buf_span(&bare), " "); // of "operator< <int>"
    size_t needed = width_of(buf_span(&bare)), room = width - width_of(span_of(mark));
    if (needed > width) {
        buf_add_string(out, mark);
        struct span end = width_tail(buf_span(&bare), room);
        span_skip_while(&end, is_separator);
        buf_add(out, end);
    } else {
        struct span tags;
        find_qualified(name, &tags);
        buf_add(out, buf_span(&bare));
        if (needed <= room) {
            buf_add(out, width_head(tags, room - needed));
            buf_add_string(out, width_of(tags) > room - needed || !tags.size ? mark : "");
        }
    }
    buf_free(&bare);
}
