#include "names/syntax.h"

#include "base/mem.h"
#include "names/stable.h"

// Takes a group such as "(int, f(x))" off the end, unless that would leave nothing.
static bool chop_group(struct span *text, char open, char close)
{
    if (text->size == 0 || text->data[text->size - 1] != close)
        return false;
    size_t depth = 0;
    for (size_t at = text->size; at-- > 1;) {
        depth += text->data[at] == close;
        if (text->data[at] == open && --depth == 0) {
            text->size = at;
            span_chop_while(text, is_blank);
            return true;
        }
    }
    return false;
}

// The brackets of "operator[]" are no tag, since no blank comes before them.
struct span name_core(struct span name)
{
    name.size = MIN(span_find(name, " spec at "), name.size);
    chop_group(&name, '(', ')');
    for (struct span rest = name; chop_group(&rest, '[', ']') && name.data[rest.size] == ' ';)
        name = rest;
    if (span_ends(name, ") const"))
        span_chop(&name, " const");
    chop_group(&name, '(', ')');
    chop_group(&name, '<', '>');
    // Rust's older mangling ends each name with a hash of 16 digits.
    struct span path = name;
    if (span_chop_while(&path, is_hex_digit).size == 16 && span_chop(&path, "::h") && path.size)
        return path;
    return name_without_clones(name);
}

// The first parts of a path, up to `most` of them, and never its last. A NUL follows the path
// sooner or later.
static struct span qualifier_of(struct span path, const char *separators, int most)
{
    size_t end = 0;
    for (size_t at = strspn(path.data, separators); most-- > 0;) {
        size_t part_end = at + strcspn(path.data + at, separators);
        at = part_end + strspn(path.data + part_end, separators);
        if (at >= path.size)
            break;
        end = part_end;
    }
    return span_head(path, end);
}

struct span name_module(struct span core, struct span tail)
{
    struct span path = span_head(core, MIN(strcspn(core.data, " (<"), core.size));
    // One part would make all of Lean one module, and two all of github.com.
    int parts = span_index(path, '/') == SPAN_NONE ? 2 : 4;
    struct span module = qualifier_of(path, ".:/\\->`", parts);
    if (module.size)
        return module;
    // The tag of a plain name is its library, or its module in Nim.
    if (span_skip(&tail, " ["))
        return span_split(&tail, ']');
    // Lean's mangled names all begin with l_.
    return qualifier_of(path, "_", span_starts(path, "l_") ? 3 : 1);
}

bool name_is(struct span name, struct span text)
{
    if (span_shared_prefix(name, text) < text.size)
        return false;
    struct span tags = span_from(name, text.size);
    return tags.size == 0 || span_starts(tags, " [") || span_starts(tags, " spec at ") ||
           span_starts(tags, " (") || span_starts(tags, " .");
}

bool name_is_address(struct span name)
{
    return span_skip(&name, "0x") && span_skip_while(&name, is_hex_digit).size && name.size == 0;
}

void name_add_object(struct buf *out, struct span path)
{
    if (span_starts(path, "[")) {
        buf_add(out, path);
        return;
    }
    buf_add_char(out, '[');
    buf_add(out, span_basename(path));
    buf_add_char(out, ']');
}

static bool is_in_java_word(char c)
{
    return is_symbol_char(c) || c == '$' || (unsigned char)c >= 0x80;
}

static bool is_in_java_package(char c)
{
    return is_in_java_word(c) || c == '.' || c == '/';
}

// Takes a method and its class off the end. The class is empty if the name is no method's.
static struct span chop_java_class(struct span *name)
{
    if (!span_chop(name, "<init>") && !span_chop(name, "<clinit>")) {
        struct span method = span_chop_while(name, is_in_java_word);
        if (!method.size || is_digit(method.data[0]))
            return span_of("");
    }
    if (!span_chop(name, "."))
        return span_of("");
    struct span class = span_chop_while(name, is_in_java_word), rest = *name;
    span_chop_while(&rest, is_in_java_package);
    bool is_class = class.size && (is_upper(class.data[0]) || span_index(class, '$') != SPAN_NONE);
    return span_head(class, is_class && !rest.size ? class.size : 0);
}

bool name_is_java_method(struct span name)
{
    return chop_java_class(&name).size > 0;
}

void name_add_java_file(struct buf *out, struct span name)
{
    struct span class = chop_java_class(&name);
    if (!class.size)
        return;
    size_t start = out->size;
    buf_add(out, name);
    buf_replace(out, start, '.', '/');
    buf_add(out, span_split(&class, '$'));
    buf_add_string(out, ".java");
}
