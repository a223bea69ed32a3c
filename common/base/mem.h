// Allocation that exits when memory runs out, growing arrays, and arenas.
#ifndef BASE_MEM_H
#define BASE_MEM_H

#include <stdint.h>
#include <stdlib.h>

#include "base/text/span.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// Ids are indexes of 32 bits. This one is never given out.
#define NO_ID UINT32_MAX

// Says "out of memory" and exits.
_Noreturn void mem_exhausted(void);

// A zeroed array, never NULL. The caller frees it.
void *mem_alloc(size_t count, size_t size);

// The same for a hash table. Its pages are written at once, as one that is first read faults twice.
void *mem_alloc_slots(size_t count, size_t size);

// A loop over items that lie far apart asks for the one this many steps on.
enum { PREFETCH_AHEAD = 16 };

// Begins to load a small structure, which may lie across two cache lines. Use it in the loop
// itself: GCC removes the calls to a static function that does nothing but prefetch.
#define PREFETCH_ITEM(pointer)                                                                     \
    (__builtin_prefetch(pointer), __builtin_prefetch((const char *)((pointer) + 1) - 1))

// An array of ids, each NO_ID. The caller frees it.
uint32_t *mem_alloc_ids(size_t count);

// A copy of an array, never NULL. The caller frees it.
void *mem_copy(const void *array, size_t count, size_t size);

// As realloc, for an array.
void *mem_resize(void *array, size_t count, size_t size);

// Enlarges an array to hold `needed` items, and updates `capacity`. For the macros below.
void *mem_grow(void *array, size_t *capacity, size_t needed, size_t size);

// As qsort, but an empty array may be NULL.
void mem_sort(void *array, size_t count, size_t size, int (*compare)(const void *, const void *));

// A growing array whose indexes fit an id. It starts zeroed, and its owner frees `at`.
// Growing moves the items. The macros evaluate their arguments more than once.
#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }

#define VEC_RESERVE(vec, needed)                                                                   \
    ((needed) > (vec).capacity                                                                     \
         ? (void)((vec).at = mem_grow((vec).at, &(vec).capacity, needed, sizeof *(vec).at))        \
         : (void)0)

// The item must not read the array that it is pushed to.
#define VEC_PUSH(vec, ...)                                                                         \
    (VEC_RESERVE(vec, (vec).count + 1), (void)((vec).at[(vec).count++] = (__VA_ARGS__)))

// Frees the items, and leaves the array empty.
#define VEC_FREE(vec)                                                                              \
    (free((vec).at), (void)((vec).at = NULL), (void)((vec).count = (vec).capacity = 0))

// The initializer of an array with the same items.
#define VEC_COPY(vec)                                                                              \
    {                                                                                              \
        mem_copy((vec).at, (vec).count, sizeof *(vec).at), (vec).count, (vec).count                \
    }

#define VEC_LAST(vec) ((vec).at[(vec).count - 1])

// An array of ids that is indexed by other ids, where an entry never set is NO_ID.
struct id_table {
    uint32_t *at;
    size_t count, capacity;
};

static inline uint32_t id_table_get(const struct id_table *table, size_t index)
{
    return index < table->count ? table->at[index] : NO_ID;
}

// The slow half of id_table_set.
void id_table_extend(struct id_table *table, size_t count);

static inline void id_table_set(struct id_table *table, size_t index, uint32_t id)
{
    if (index >= table->count)
        id_table_extend(table, index + 1);
    table->at[index] = id;
}

// Bytes that stay put until the arena is freed. It starts zeroed.
struct arena {
    struct arena_block *blocks;
    char *next;
    size_t room;
    size_t used;
};

// Copies `bytes` into the arena, with a NUL after them.
struct span arena_copy(struct arena *arena, struct span bytes);

// Frees all that was copied, and leaves the arena empty.
void arena_free(struct arena *arena);

#endif
