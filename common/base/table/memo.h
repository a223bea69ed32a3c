// Remembers what a rewriter made of recent texts, in bounded memory. Profiles repeat their names.
#ifndef BASE_TABLE_MEMO_H
#define BASE_TABLE_MEMO_H

#include "base/text/buf.h"

// It starts as {rewrite, context}.
struct memo {
    text_rewriter *rewrite;
    void *context;

    struct buf records;
    size_t count;
};

// A text_rewriter for `memo`, a struct memo, that does what the memo's own does.
bool memo_rewrite(void *memo, struct span text, struct buf *out);

// Takes a field off `text` as span_split does, adds its rewriting to `out`, and returns a mark.
// `previous` is the mark of the field before it, or 0. As in intern_split, that spares most
// lookups.
uint32_t memo_split(struct memo *memo, struct span *text, char separator, uint32_t previous,
                    struct buf *out);

// Forgets all if the memo is full, and says whether it did. That makes every mark invalid. Until
// then a full memo takes no more texts. memo_rewrite does this by itself.
bool memo_trim(struct memo *memo);

// Forgets all. The memo can be used again.
void memo_free(struct memo *memo);

#endif
