// A demangler's time goes to waiting for memory. So this is no table of interned strings, where a
// lookup visits five arrays. All is in one buffer: first the slots of a hash table, and then a
// record for each text, with its rewriting. A record's mark is its offset.
#include "base/table/memo.h"

#include <stdalign.h>

#include "base/limit.h"
#include "base/table/hash.h"
#include "base/text/stride.h"

enum {
    // The names in a profile of Lean itself take 40,000 records and 6 MB.
    MOST_RECORDS = 96 << 10,
    MOST_BYTES = 8 * MIB,
    LONGEST_TEXT = 64 << 10, // that is remembered
    CACHE_LINE = 64,
    SLOTS = 128 << 10,
    // A slot holds a mark in these bits, or 0, and some of the text's hash in the others.
    MARK_MASK = 0xffffff,
};
_Static_assert(MOST_BYTES <= MARK_MASK && MOST_RECORDS < SLOTS, "a full memo fits its slots");

struct memo_record {
    uint32_t follower; // the mark of the field that last came after this one
    uint32_t size, rewriting_size;
    bool changed;
    char bytes[]; // the text, and then its rewriting
};

static struct memo_record *record_at(const struct memo *memo, uint32_t mark)
{
    return (struct memo_record *)(void *)(memo->records.data + mark);
}

static uint32_t *slot_at(const struct memo *memo, uint64_t hash)
{
    return (uint32_t *)(void *)memo->records.data + hash % SLOTS;
}

static struct span text_of(const struct memo_record *record)
{
    return (struct span){record->bytes, record->size};
}

static void add_rewriting(const struct memo_record *record, struct buf *out)
{
    stride_add(out, (struct span){record->bytes + record->size, record->rewriting_size});
}

static bool is_full(const struct memo *memo)
{
    return memo->count >= MOST_RECORDS || memo->records.size >= MOST_BYTES;
}

static void clear(struct memo *memo)
{
    size_t size = SLOTS * sizeof(uint32_t);
    memo->records.size = memo->count = 0;
    memset(buf_room(&memo->records, size), 0, size);
    memo->records.size = size;
}

static uint32_t add_record(struct memo *memo, struct span text)
{
    struct buf *records = &memo->records;
    uint32_t mark = (uint32_t)records->size;
    buf_room(records, sizeof(struct memo_record));
    records->size += offsetof(struct memo_record, bytes);
    buf_add(records, text);
    size_t start = records->size;
    bool changed = memo->rewrite(memo->context, text, records);

    struct memo_record *record = record_at(memo, mark);
    record->follower = 0;
    record->size = (uint32_t)text.size;
    record->rewriting_size = (uint32_t)(records->size - start);
    record->changed = changed;
    stride_pad(records);
    records->size += -records->size % alignof(struct memo_record);
    memo->count++;
    return mark;
}

// The mark of the record for `text`, which is made if it is new. 0 if it cannot be remembered.
static uint32_t find(struct memo *memo, struct span text)
{
    if (!memo->records.data)
        clear(memo);
    if (text.size > LONGEST_TEXT)
        return 0;
    uint64_t hash = hash_span(text);
    uint32_t tag = (uint32_t)(hash >> 32) & ~(uint32_t)MARK_MASK;
    for (;; hash++) {
        uint32_t slot = *slot_at(memo, hash), mark = slot & MARK_MASK;
        if (!mark) {
            mark = is_full(memo) ? 0 : add_record(memo, text);
            *slot_at(memo, hash) = tag | mark;
            return mark;
        }
        if (slot == (tag | mark) && span_equal(text_of(record_at(memo, mark)), text))
            return mark;
    }
}

bool memo_rewrite(void *context, struct span text, struct buf *out)
{
    struct memo *memo = context;
    memo_trim(memo);
    uint32_t mark = find(memo, text);
    if (!mark)
        return memo->rewrite(memo->context, text, out);
    add_rewriting(record_at(memo, mark), out);
    return record_at(memo, mark)->changed;
}

// New fields come in runs, so the next one's slot can load while this one is rewritten.
static void prefetch_slot(const struct memo *memo, struct span rest, char separator)
{
    __builtin_prefetch(slot_at(memo, hash_span(span_split(&rest, separator))));
}

uint32_t memo_split(struct memo *memo, struct span *text, char separator, uint32_t previous,
                    struct buf *out)
{
    uint32_t mark = previous ? record_at(memo, previous)->follower : 0;
    if (!mark || !span_skip_field(text, text_of(record_at(memo, mark)), separator)) {
        struct span field = span_split(text, separator);
        if (previous && !mark)
            prefetch_slot(memo, *text, separator);
        if (!(mark = find(memo, field))) {
            memo->rewrite(memo->context, field, out);
            return 0;
        }
        if (previous)
            record_at(memo, previous)->follower = mark;
    }
    const struct memo_record *record = record_at(memo, mark);
    const char *next = memo->records.data + record->follower;
    __builtin_prefetch(next);
    __builtin_prefetch(next + CACHE_LINE);
    add_rewriting(record, out);
    return mark;
}

bool memo_trim(struct memo *memo)
{
    if (!is_full(memo))
        return false;
    clear(memo);
    return true;
}

void memo_free(struct memo *memo)
{
    buf_free(&memo->records);
    memo->count = 0;
}
