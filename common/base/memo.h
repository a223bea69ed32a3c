// Remembers what a rewriter made of recent texts, in bounded memory. Profiles repeat their names.
#ifndef BASE_MEMO_H
#define BASE_MEMO_H

#include "base/buf.h"
#include "base/intern.h"

struct memo_entry {
    struct span text;
    bool changed;
};

// The caller sets the first two fields and zeroes the rest.
struct memo {
    text_rewriter *rewrite;
    void *context;

    struct intern seen;
    VEC(struct memo_entry) entries; // by id in `seen`
    struct arena arena;             // for the texts that changed
    struct buf scratch;
};

// A text_rewriter for `memo`, a struct memo, that does what the memo's own does.
bool memo_rewrite(void *memo, struct span text, struct buf *out);

// Adds `text`, with each piece between separators rewritten on its own.
void memo_rewrite_pieces(struct memo *memo, struct span text, char separator, struct buf *out);

// Forgets all. The memo can be used again.
void memo_free(struct memo *memo);

#endif
