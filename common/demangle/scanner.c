#include "demangle/scanner.h"

#include "base/mem.h"
#include "base/text/stride.h"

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
    stride_skip_while(&symbol.after, stride_is_symbol_char, is_symbol_char);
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

bool scanner_rewrite(void *scanner, struct span text, struct buf *out)
{
    bool found = false;
    struct span rest = text;
    for (size_t at; (at = span_index(rest, SCANNER_SIGN)) != SPAN_NONE;) {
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
