//     tyObject_ShapecolonObjectType___ZmSUO5Getw0JT2SZo6uScw*   ptr Shape
//     tySequence__jwzrUFjG9akTIJTBBFvvqxw&                      var seq
//     NimStringV2, unsigned char                                string, byte
#include "demangle/nim/type.h"

#include "base/mem.h"
#include "demangle/nim/name.h"
#include "demangle/scanner.h"

// These keep a line full of unclosed parentheses fast.
enum { LONGEST_PARAMETERS = 8192, DEEPEST_NESTING = 16 };

struct nim_spelling {
    const char *generated, *nim;
};

// The index of the first `stop` outside parentheses, or SPAN_NONE.
static size_t find_unnested(struct span text, char stop)
{
    size_t depth = 0;
    for (size_t i = 0; i < text.size && depth < DEEPEST_NESTING; i++) {
        if (depth == 0 && text.data[i] == stop)
            return i;
        depth += text.data[i] == '(';
        depth -= text.data[i] == ')' && depth > 0;
    }
    return SPAN_NONE;
}

struct span nim_skip_parameters(struct span *text)
{
    struct span inside = span_head(*text, MIN(text->size, LONGEST_PARAMETERS));
    size_t size = span_skip(&inside, "(") ? find_unnested(inside, ')') : SPAN_NONE;
    if (size == SPAN_NONE)
        return (struct span){0};
    *text = span_from(*text, size + 2);
    return span_head(inside, size);
}

static bool add_generated_type(struct span word, struct buf *out)
{
    static const struct nim_spelling kinds[] = {
        {"tySequence", "seq"}, {"tyTuple", "tuple"}, {"tyProc", "proc"},
        {"tyArray", "array"},  {"tySet", "set"},     {"tyRef", "ref"},
    };
    struct span hash = span_chop_while(&word, is_alnum);
    if (!span_chop(&word, "__") || hash.size == 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (span_is(word, kinds[i].generated)) {
            buf_add_string(out, kinds[i].nim);
            return true;
        }
    }
    if (!span_skip(&word, "tyObject_") && !span_skip(&word, "tyEnum_"))
        return false;
    size_t start = out->size;
    nim_add_name(word, out);
    struct span name = span_from(buf_span(out), start);
    span_chop(&name, "colonObjectType");
    out->size = start + (span_is(name, "StreamObj") ? strlen("Stream") : name.size);
    return out->size > start;
}

// Takes a type that is spelled otherwise in Nim off the front.
static bool skip_plain_type(struct span *text, struct buf *out)
{
    static const struct nim_spelling types[] = {
        {"NimStringV2", "string"}, {"NimStringDesc*", "string"}, {"StreamObj", "Stream"},
        {"unsigned char", "byte"}, {"unsigned int", "uint"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        struct span rest = *text;
        if (span_skip(&rest, types[i].generated) && !(rest.size && is_symbol_char(rest.data[0]))) {
            buf_add_string(out, types[i].nim);
            *text = rest;
            return true;
        }
    }
    return false;
}

static bool is_indirection(char c)
{
    return c == '*' || c == '&';
}

static void add_indirections(struct span signs, struct buf *out)
{
    for (size_t i = signs.size; i-- > 0;)
        buf_add_string(out, signs.data[i] == '&' ? "var " : "ptr ");
}

static bool is_between_words(char c)
{
    return !is_symbol_char(c);
}

static void add_parameter(struct span type, struct buf *out)
{
    struct span signs = span_chop_while(&type, is_indirection);
    // In the old runtime, the pointer is the string.
    if (span_ends(type, "NimStringDesc") && span_skip(&signs, "*"))
        type.size++;
    add_indirections(signs, out);
    while (buf_add(out, span_skip_while(&type, is_between_words)), type.size) {
        if (skip_plain_type(&type, out))
            continue;
        struct span word = span_skip_while(&type, is_symbol_char);
        if (!add_generated_type(word, out))
            buf_add(out, word);
    }
}

void nim_add_parameters(struct span parameters, struct buf *out)
{
    for (size_t comma; (comma = find_unnested(parameters, ',')) != SPAN_NONE;) {
        add_parameter(span_trim(span_head(parameters, comma)), out);
        buf_add_string(out, ", ");
        parameters = span_from(parameters, comma + 1);
    }
    add_parameter(span_trim(parameters), out);
}

bool nim_has_own_type(struct span parameters)
{
    static const char *const signs[] = {"NimString",    "tyObject_", "tyEnum_",
                                        "tySequence__", "tyTuple__", "tyProc__",
                                        "tyArray__",    "tySet__",   "tyRef__"};
    for (size_t i = 0; parameters.size && i < COUNT_OF(signs); i++)
        if (span_contains(parameters, signs[i]))
            return true;
    return false;
}

bool nim_has_cpp_type(struct span parameters)
{
    static const char *const words[] = {"std", "const", "unsigned", "long", "double", "short"};
    if (span_contains(parameters, "*") || span_contains(parameters, "&"))
        return true;
    while (span_skip_while(&parameters, is_between_words), parameters.size)
        if (span_is_one_of(span_skip_while(&parameters, is_symbol_char), words, COUNT_OF(words)))
            return true;
    return false;
}

bool nim_add_type(struct span word, struct span *after, struct buf *out)
{
    add_indirections(span_skip_while(after, is_indirection), out);
    return add_generated_type(word, out);
}
