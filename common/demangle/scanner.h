// Finds symbols in any text and has a language rewrite them. Every other byte is kept.
#ifndef DEMANGLE_SCANNER_H
#define DEMANGLE_SCANNER_H

#include "base/input.h"
#include "base/intern.h"
#include "base/output.h"

// A word that has an underscore and is no part of a path, with the text around it.
struct symbol {
    struct span before, word;
    struct span clones; // the C compiler's suffixes, such as ".part.0.cold"
    struct span after;
};

struct language {
    // If the symbol is the language's, adds what replaces its word and clones, and takes off
    // `after` what else that replaces. Otherwise it may leave anything in `out`.
    bool (*rewrite)(void *state, struct symbol *symbol, struct buf *out);
    void *state;
};

struct rewriting {
    struct span text;
    bool changed, has_semicolon;
};

// The caller sets `languages`, and `out` for scanner_filter, and zeroes the rest.
struct scanner {
    struct language languages[2]; // tried in order, up to one without `rewrite`
    struct output *out;

    // Profiles repeat their names, so recent frames are kept with their rewritten text.
    struct intern seen;
    VEC(struct rewriting) rewritings;
    struct buf scratch;
    struct arena arena;
};

// Adds `text` with its symbols rewritten, and says whether there were any. `scanner` is a struct
// scanner.
bool scanner_rewrite(void *scanner, struct span text, struct buf *out);

// Copies `in` to the scanner's output, rewritten, and answers each line as it arrives. In a line of
// collapsed stacks, a semicolon inside a name becomes a colon. Fails on UTF-16, and past the limit
// on a line.
bool scanner_filter(struct input *in, void *scanner);

void scanner_free(struct scanner *scanner);

// Takes the next suffix, such as ".part.0", off a symbol's clones. Empty when none is left.
// ".localalias" is passed over, since it names the same function.
struct span symbol_next_clone(struct span *clones);

static inline bool is_symbol_char(char c)
{
    return (int)is_alnum(c) | (c == '_');
}

#endif
