#include "names/stable.h"

#include "base/mem.h"

static bool ends_word(struct span rest)
{
    return rest.size == 0 || !is_symbol_char(rest.data[0]);
}

// Takes `key` and a number that ends a word off the front, if they are there.
static bool skip_numbered(struct span *text, const char *key, bool (*is_in_number)(char))
{
    struct span rest = *text;
    if (!span_skip(&rest, key) || !span_skip_while(&rest, is_in_number).size || !ends_word(rest))
        return false;
    *text = rest;
    return true;
}

// The whole suffix goes, and not only its number: whether a function is cloned changes too.
static bool skip_clones(struct span *text)
{
    static const char *const kinds[] = {".llvm.", ".part.", ".isra.", ".constprop.", ".lto_priv."};
    size_t size = text->size;
    for (size_t i = 0; i < COUNT_OF(kinds);)
        i = skip_numbered(text, kinds[i], is_digit) ? 0 : i + 1;
    return text->size < size;
}

struct span name_without_clones(struct span name)
{
    for (struct span rest = name; rest.size; span_skip(&rest, ".")) {
        rest = span_from(rest, MIN(span_index(rest, '.'), rest.size));
        size_t size = name.size - rest.size;
        if (size > 0 && skip_clones(&rest) && rest.size == 0)
            return span_head(name, size);
    }
    return name;
}

// As the linker, lean-demangle, and c++filt or nim-demangle spell them.
static bool skip_shown_clones(struct span *text)
{
    struct span rest = *text;
    bool bracketed = span_skip(&rest, " [clone ");
    span_skip(&rest, " ");
    if (!skip_clones(&rest) || (bracketed && !span_skip(&rest, "]")))
        return false;
    *text = rest;
    return true;
}

// Takes all before the next byte that could begin something unstable. A NUL comes after the text.
static struct span skip_plain(struct span *text)
{
    size_t size = strcspn(text->data, " .0");
    struct span plain = span_head(*text, MIN(size, text->size));
    *text = span_from(*text, plain.size);
    return plain;
}

bool name_stabilize(void *unused, struct span name, struct buf *out)
{
    (void)unused;
    bool is_root = span_starts(name, "[");
    size_t start = out->size;
    for (struct span rest = name; buf_add(out, skip_plain(&rest)), rest.size;) {
        if (skip_shown_clones(&rest) || (is_root && (skip_numbered(&rest, " pid=", is_digit) ||
                                                     skip_numbered(&rest, " tid=", is_digit))))
            continue;
        bool begins_word = rest.data == name.data || !is_alnum(rest.data[-1]);
        if (begins_word && skip_numbered(&rest, "0x", is_hex_digit)) {
            buf_add_string(out, "0x?");
        } else {
            buf_add_char(out, rest.data[0]);
            rest = span_from(rest, 1);
        }
    }
    return !span_equal(span_from(buf_span(out), start), name);
}
