// Finds symbols in any text and has a language rewrite them. Every other byte is kept.
#ifndef DEMANGLE_SCANNER_H
#define DEMANGLE_SCANNER_H

#include "base/text/buf.h"

// The symbols of every language have an underscore, and memchr finds those fast.
#define SCANNER_SIGN '_'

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

struct scanner {
    struct language languages[2]; // tried in order, up to one without `rewrite`
};

// A text_rewriter for `scanner`, a struct scanner: adds `text` with its symbols rewritten.
bool scanner_rewrite(void *scanner, struct span text, struct buf *out);

// Takes the next suffix, such as ".part.0", off a symbol's clones. Empty when none is left.
// ".localalias" is passed over, since it names the same function.
struct span symbol_next_clone(struct span *clones);

#endif
