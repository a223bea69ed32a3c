#include "base/memo.h"

#include "base/limit.h"

// Enough for all the names in a profile of Lean itself.
#define MEMO_BYTES (12 * MIB)

void memo_free(struct memo *memo)
{
    intern_free(&memo->seen);
    arena_free(&memo->arena);
    buf_free(&memo->scratch);
    VEC_FREE(memo->entries);
}

static void trim(struct memo *memo)
{
    if (intern_bytes(&memo->seen) + memo->arena.used > MEMO_BYTES)
        memo_free(memo);
}

// `id` is that of a text just interned.
static const struct memo_entry *entry_of(struct memo *memo, uint32_t id)
{
    if (id == memo->entries.count) {
        struct span text = intern_get(&memo->seen, id);
        memo->scratch.size = 0;
        bool changed = memo->rewrite(memo->context, text, &memo->scratch);
        if (changed)
            text = arena_copy(&memo->arena, buf_span(&memo->scratch));
        VEC_PUSH(memo->entries, (struct memo_entry){text, changed});
    }
    return &memo->entries.at[id];
}

bool memo_rewrite(void *context, struct span text, struct buf *out)
{
    struct memo *memo = context;
    trim(memo);
    const struct memo_entry *entry = entry_of(memo, intern_add(&memo->seen, text));
    buf_add(out, entry->text);
    return entry->changed;
}

void memo_rewrite_pieces(struct memo *memo, struct span text, char separator, struct buf *out)
{
    for (uint32_t id = NO_ID; text.size;) {
        // An id from before the trimming only makes a poor guess, which intern_split checks.
        trim(memo);
        id = intern_split(&memo->seen, &text, separator, id);
        buf_add(out, entry_of(memo, id)->text);
        if (text.size || text.data[-1] == separator)
            buf_add_char(out, separator);
    }
}
