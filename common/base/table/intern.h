// Gives each distinct string a small number: 0, 1, 2, in order of arrival.
#ifndef BASE_TABLE_INTERN_H
#define BASE_TABLE_INTERN_H

#include "base/mem.h"

// It starts zeroed.
struct intern {
    VEC(struct span) strings;
    struct intern_slot *slots;
    size_t slot_count;
    struct arena arena;
    struct id_table followers; // for intern_split
};

// The id of `string`, which is copied if it is new.
uint32_t intern_add(struct intern *table, struct span string);

// Begins to load where `string` will be looked for. Loads that overlap take far less time, which
// pays once the table has outgrown the processor's cache.
void intern_prefetch(const struct intern *table, struct span string);

// The same for several strings that may be in the table already, which must not be empty. Fills
// `ids` with the likely ids of those that are, and returns how many. They are only for prefetching.
size_t intern_prefetch_batch(const struct intern *table, const struct span *strings, size_t count,
                             uint32_t *ids);

static inline bool intern_outgrows_cache(const struct intern *table)
{
    return table->slot_count >= 1 << 16;
}

// Takes a field off `text` as span_split does, and returns its id. `previous` is the id of the
// field before it, or NO_ID. A frame is mostly followed by the one that followed it last time, and
// one comparison with that saves the search for the separator, the hash and the probe.
uint32_t intern_split(struct intern *table, struct span *text, char separator, uint32_t previous);

// The id of `string`, or NO_ID.
uint32_t intern_find(const struct intern *table, struct span string);

// The string with this id. It has a NUL after it, and lives as long as the table.
static inline struct span intern_get(const struct intern *table, uint32_t id)
{
    return table->strings.at[id];
}

static inline uint32_t intern_count(const struct intern *table)
{
    return (uint32_t)table->strings.count;
}

// Roughly the memory that the table takes, for caches that empty it when it is large.
static inline size_t intern_bytes(const struct intern *table)
{
    return table->arena.used + table->strings.count * 64;
}

// Frees the strings, and leaves the table empty.
void intern_free(struct intern *table);

#endif
