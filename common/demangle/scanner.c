#include "demangle/scanner.h"

#include "base/limit.h"

// Enough for all the names in a profile of Lean itself.
#define CACHE_BYTES (12 * MIB)

static bool is_clone_kind(struct span kind)
{
    static const char *const kinds[] = {"cold", "part",     "isra",       "constprop",
                                        "llvm", "lto_priv", "localalias", "specialized"};
    return span_is_one_of(kind, kinds, COUNT_OF(kinds)) || span_is_digits(kind);
}

// Takes one suffix, with its numbers, off the front.
static struct span skip_clone(struct span *text)
{
    struct span start = *text, rest = *text;
    if (span_skip(&rest, ".") && is_clone_kind(span_skip_while(&rest, is_symbol_char))) {
        do
            *text = rest;
        while (span_skip(&rest, ".") && span_is_digits(span_skip_while(&rest, is_symbol_char)));
    }
    return span_between(start.data, text->data);
}

struct span symbol_next_clone(struct span *clones)
{
    struct span clone;
    do
        clone = skip_clone(clones);
    while (span_starts(clone, ".localalias"));
    return clone;
}

static bool is_in_path(struct span before, struct span after)
{
    if (span_ends(before, "/") || span_ends(before, "\\") || span_starts(after, "/") ||
        span_starts(after, "\\"))
        return true;
    if ((span_chop(&before, ".") || span_chop(&before, "-")) &&
        span_chop_while(&before, is_symbol_char).size)
        return true;
    // objdump writes an offset as "symbol-0x4".
    return !span_starts(after, "-0x") && (span_skip(&after, ".") || span_skip(&after, "-")) &&
           span_skip_while(&after, is_symbol_char).size;
}

// The word around the underscore at `at`.
static struct symbol symbol_at(struct span text, size_t at)
{
    struct symbol symbol = {.before = span_head(text, at), .after = span_from(text, at)};
    const char *begin = span_chop_while(&symbol.before, is_symbol_char).data;
    span_skip_while(&symbol.after, is_symbol_char);
    symbol.word = span_between(begin, symbol.after.data);
    while (skip_clone(&symbol.after).size)
        continue;
    symbol.clones = span_between(begin + symbol.word.size, symbol.after.data);
    return symbol;
}

static bool rewrite_symbol(const struct scanner *scanner, struct symbol *symbol, struct buf *out)
{
    if (is_in_path(symbol->before, symbol->after))
        return false;
    size_t size = out->size;
    for (size_t i = 0; i < COUNT_OF(scanner->languages) && scanner->languages[i].rewrite; i++) {
        struct symbol attempt = *symbol;
        if (scanner->languages[i].rewrite(scanner->languages[i].state, &attempt, out)) {
            *symbol = attempt;
            return true;
        }
        out->size = size;
    }
    return false;
}

static bool rewrite_symbols(const struct scanner *scanner, struct span text, struct buf *out)
{
    bool found = false;
    struct span rest = text;
    // The symbols of every language have an underscore, and memchr finds those fast.
    for (size_t at; (at = span_index(rest, '_')) != SPAN_NONE;) {
        struct symbol symbol = symbol_at(rest, at);
        buf_add(out, symbol.before);
        symbol.before = span_between(text.data, symbol.word.data);
        if (rewrite_symbol(scanner, &symbol, out))
            found = true;
        else
            buf_add(out, span_between(symbol.word.data, symbol.after.data));
        rest = symbol.after;
    }
    buf_add(out, rest);
    return found;
}

void scanner_free(struct scanner *scanner)
{
    intern_free(&scanner->seen);
    arena_free(&scanner->arena);
    buf_free(&scanner->scratch);
    VEC_FREE(scanner->rewritings);
}

// Empties the cache if it is full, and says whether it did.
static bool trim_cache(struct scanner *scanner)
{
    bool full = intern_bytes(&scanner->seen) + scanner->arena.used > CACHE_BYTES;
    if (full)
        scanner_free(scanner);
    return full;
}

// `id` is that of a text just interned.
static const struct rewriting *rewriting_of(struct scanner *scanner, uint32_t id)
{
    if (id == scanner->rewritings.count) {
        struct span text = intern_get(&scanner->seen, id);
        struct buf *result = &scanner->scratch;
        result->size = 0;
        bool changed = rewrite_symbols(scanner, text, result);
        if (changed)
            text = arena_copy(&scanner->arena, buf_span(result));
        VEC_PUSH(scanner->rewritings,
                 (struct rewriting){text, changed, changed && span_contains(text, ";")});
    }
    return &scanner->rewritings.at[id];
}

bool scanner_rewrite(void *context, struct span text, struct buf *out)
{
    struct scanner *scanner = context;
    trim_cache(scanner);
    const struct rewriting *rewriting = rewriting_of(scanner, intern_add(&scanner->seen, text));
    buf_add(out, rewriting->text);
    return rewriting->changed;
}

static bool is_in_weight(char c)
{
    return is_digit(c) || c == '.' || c == 'e' || c == 'E' || c == '+' || c == '-';
}

// The line without its weight, if it could be collapsed stacks.
static bool find_stack(struct span line, struct span *stack)
{
    span_chop(&line, "\r");
    span_chop_while(&line, is_blank);
    struct span weight = span_chop_while(&line, is_in_weight);
    if (!span_chop_while(&weight, is_digit).size || !span_chop_while(&line, is_blank).size)
        return false;
    *stack = line;
    return true;
}

static void rewrite_line(struct scanner *scanner, struct span line, struct buf *out)
{
    struct span frames = line;
    bool collapsed = find_stack(line, &frames);
    const char *end = frames.data + frames.size;
    for (uint32_t id = NO_ID; frames.size;) {
        if (trim_cache(scanner))
            id = NO_ID;
        id = intern_split(&scanner->seen, &frames, ';', id);
        const struct rewriting *rewriting = rewriting_of(scanner, id);
        buf_add(out, rewriting->text);
        if (collapsed && rewriting->has_semicolon)
            buf_replace(out, out->size - rewriting->text.size, ';', ':');
        if (frames.size || end[-1] == ';')
            buf_add_char(out, ';');
    }
    buf_add(out, span_between(end, line.data + line.size));
}

static bool is_in_line(char c)
{
    return c != '\n';
}

static void rewrite_block(struct scanner *scanner, struct span block, struct buf *out)
{
    for (size_t at; (at = span_index(block, '_')) != SPAN_NONE;) {
        struct span untouched = span_head(block, at);
        span_chop_while(&untouched, is_in_line);
        buf_add(out, untouched);
        block = span_from(block, untouched.size);
        rewrite_line(scanner, span_split(&block, '\n'), out);
        buf_add_char(out, '\n');
    }
    buf_add(out, block);
}

bool scanner_filter(struct input *in, void *context)
{
    struct scanner *scanner = context;
    // One byte, so as not to keep an interactive user waiting; a file gives many more.
    if (!input_check_encoding(in, input_peek(in, 1)))
        return false;
    for (struct span block; input_block(in, &block);) {
        rewrite_block(scanner, block, &scanner->out->buf);
        scanner->out->buf.size -= in->unterminated;
        output_flush(scanner->out);
    }
    return !in->failed;
}
