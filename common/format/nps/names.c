// VisualVM shows a method as "class.method(parameters)", or as its class alone if the method is
// empty. It drops a signature that is no JVM descriptor. So:
//
//     frame                              class            method            signature
//     Lean.Meta.foo [λ] spec at A.b      Lean.Meta        foo [λ] spec at A.b
//     shop/Cart.add(Lshop/Item|I)V       shop.Cart        add               (Lshop/Item;I)V
//     operator new(unsigned long)        all of it
#include "format/nps/names.h"

#include "base/mem.h"
#include "base/text/stride.h"
#include "base/text/utf8.h"

enum { LONGEST_STRING = 0xffff, HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00 };

static bool is_plain(char c)
{
    return c != 0 && (unsigned char)c < 0x80;
}

static stride_mask are_plain(stride_bytes bytes)
{
    return (bytes != 0) & (bytes < 0x80);
}

void nps_add_string(struct buf *out, struct span text)
{
    binary_add_be(out, 0, 2);
    size_t start = out->size;
    for (struct span rest = text; rest.size;) {
        size_t room = LONGEST_STRING - (out->size - start);
        struct span fitting = span_head(rest, MIN(rest.size, room)),
                    plain = stride_skip_while(&fitting, are_plain, is_plain);
        buf_add(out, plain);
        if ((rest = span_from(rest, plain.size)).size == 0)
            break;
        size_t before = out->size, unread = rest.size;
        uint32_t code = utf8_next(&rest);
        if (code == 0) {
            buf_add_string(out, "\xc0\x80");
        } else if (code > 0xffff) {
            utf8_add(out, HIGH_SURROGATE + ((code - 0x10000) >> 10));
            utf8_add(out, LOW_SURROGATE + (code & 0x3ff));
        } else {
            utf8_add(out, code);
        }
        if (out->size - start > LONGEST_STRING) {
            out->size = before;
            diag_warn_loss(NOWHERE, (struct loss){"left out # byte(s)", unread},
                           "shortened a name of %zu bytes to the format's limit of %d", text.size,
                           LONGEST_STRING);
            break;
        }
    }
    binary_put_be(out->data + start - 2, out->size - start, 2);
}

void nps_read_string(struct cursor *cursor, struct buf *out)
{
    utf8_add_from_java(out, cursor_bytes(cursor, cursor_be(cursor, 2)));
}

static bool is_in_class_name(char c)
{
    return is_alnum(c) || c == '/' || c == '$' || c == '_' || (unsigned char)c >= 0x80;
}

// Collapsed stacks cannot hold a descriptor's ";", so async-profiler writes "|".
static bool skip_jvm_type(struct span *text)
{
    while (span_skip(text, "["))
        continue;
    if (span_skip(text, "L"))
        return span_skip_while(text, is_in_class_name).size && span_skip(text, "|");
    if (text->size == 0 || span_index(span_of("BCDFIJSZ"), text->data[0]) == SPAN_NONE)
        return false;
    *text = span_from(*text, 1);
    return true;
}

static bool is_descriptor(struct span text)
{
    if (!span_skip(&text, "("))
        return false;
    while (!span_skip(&text, ")"))
        if (!skip_jvm_type(&text))
            return false;
    return span_is(text, "V") || (skip_jvm_type(&text) && text.size == 0);
}

// The last dot of the leading qualified name that VisualVM would show again as it is.
static size_t find_split(struct span frame)
{
    size_t split = SPAN_NONE, last_dot = span_last_index(frame, '.');
    if (last_dot == SPAN_NONE)
        return split;
    for (size_t i = 1; i <= last_dot && i + 1 < frame.size; i++) {
        char before = frame.data[i - 1], after = frame.data[i + 1];
        if (before == ' ' || before == '(' || before == '<' || before == '[' ||
            span_starts(span_from(frame, i - 1), "«"))
            break;
        if (frame.data[i] == '.' && before != '.' && before != '/' && !is_digit(after) &&
            after != '*' && after != ' ')
            split = i;
    }
    return split;
}

static bool is_in_jvm_word(char c)
{
    return c != '/' && is_in_class_name(c);
}

// The "java/util/" of a JVM's frame, or nothing. Go's "net/http.Get" and paths have slashes too, so
// the class must show that it is one. perf's maps give "Ljava/util/Map:::get".
static struct span find_jvm_package(struct span frame, bool has_descriptor)
{
    struct span rest = frame, none = span_head(frame, 0), word;
    if (span_index(frame, '/') == SPAN_NONE)
        return none;
    span_skip(&rest, "L");
    bool starts_as_package = rest.size && is_lower(rest.data[0]);
    while ((word = span_skip_while(&rest, is_in_jvm_word)).size && !is_upper(word.data[0]) &&
           !span_contains(word, "$") && span_skip(&rest, "/"))
        continue;
    if (word.size == 0 || !starts_as_package)
        return none;
    bool is_class = has_descriptor || is_upper(word.data[0]) || span_contains(word, "$");
    // A class made at run time has a number after its name.
    if (span_starts(rest, "/") && rest.size > 1 && is_digit(rest.data[1]))
        span_skip_while(&rest, is_in_class_name);
    bool has_method = span_starts(rest, ".") || span_starts(rest, ":.") || span_starts(rest, "::");
    return is_class && has_method ? span_between(frame.data, word.data) : none;
}

// The "shop." of "shop.Cart$$Lambda.0x7f12", whose last dot is no package's; or nothing.
static struct span find_dotted_package(struct span class)
{
    struct span outer = span_head(class, MIN(span_index(class, '$'), class.size));
    size_t dot = span_last_index(outer, '.');
    bool is_generated = span_contains(span_from(class, outer.size), ".0x");
    return span_head(class, is_generated && dot != SPAN_NONE ? dot + 1 : 0);
}

// VisualVM shows a slash in a class as a dot, but takes the package to end at the last true dot.
static void add_class(struct buf *out, struct span name, struct span package)
{
    size_t start = out->size + 2;
    nps_add_string(out, name);
    size_t end = MIN(start + package.size, out->size);
    for (size_t i = start; package.size && i < out->size; i++) {
        if (i < end && out->data[i] == '/')
            out->data[i] = '.';
        else if (i >= end && out->data[i] == '.')
            out->data[i] = '/';
    }
}

void nps_add_method(struct buf *out, struct span frame)
{
    // A frame that ends in "()" would show them twice.
    size_t split = span_ends(frame, "()") ? SPAN_NONE : find_split(frame);
    struct span method = split == SPAN_NONE ? span_of("") : span_from(frame, split + 1);
    struct span signature = span_of("");
    size_t open = span_index(method, '(');
    if (open != SPAN_NONE && open > 0 && is_descriptor(span_from(method, open))) {
        signature = span_from(method, open);
        method = span_head(method, open);
    }
    struct span class = split == SPAN_NONE ? frame : span_head(frame, split);
    struct span package = find_jvm_package(frame, signature.size > 0);
    add_class(out, class, package.size ? package : find_dotted_package(class));
    nps_add_string(out, method);
    size_t start = out->size + 2;
    nps_add_string(out, signature);
    buf_replace(out, start, '|', ';');
}

void nps_read_method(struct cursor *cursor, struct buf *out)
{
    nps_read_string(cursor, out);
    struct cursor ahead = *cursor;
    if (cursor_be(&ahead, 2) > 0)
        buf_add_char(out, '.');
    nps_read_string(cursor, out);
    size_t start = out->size;
    nps_read_string(cursor, out);
    buf_replace(out, start, ';', '|');
}
