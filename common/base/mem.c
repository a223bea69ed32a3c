#include "base/mem.h"

#include "base/diag.h"
#include "base/limit.h"

void mem_exhausted(void)
{
    diag_exit(EXIT_BAD, "out of memory; raise the memory limit, or use a smaller profile");
}

void *mem_alloc(size_t count, size_t size)
{
    void *array = calloc(count ? count : 1, size);
    if (!array)
        mem_exhausted();
    return array;
}

void *mem_alloc_slots(size_t count, size_t size)
{
    char *slots = mem_alloc(count, size);
    for (size_t at = 0; at < count * size; at += 4096)
        ((volatile char *)slots)[at] = 0;
    return slots;
}

uint32_t *mem_alloc_ids(size_t count)
{
    uint32_t *ids = mem_resize(NULL, count, sizeof *ids);
    return memset(ids, 0xff, count * sizeof *ids);
}

void *mem_copy(const void *array, size_t count, size_t size)
{
    void *copy = mem_resize(NULL, count, size);
    return count ? memcpy(copy, array, count * size) : copy;
}

void *mem_resize(void *array, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        mem_exhausted();
    void *resized = realloc(array, bytes ? bytes : 1);
    if (!resized)
        mem_exhausted();
    return resized;
}

void *mem_grow(void *array, size_t *capacity, size_t needed, size_t size)
{
    if (needed >= NO_ID)
        diag_exit(EXIT_BAD, "the profile exceeds the limit of 2^32 records; split it");
    size_t ample = MAX(needed, *capacity * 2 + 16);
    *capacity = MIN(ample, NO_ID - 1);
    return mem_resize(array, *capacity, size);
}

void mem_sort(void *array, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(array, count, size, compare);
}

void id_table_extend(struct id_table *table, size_t count)
{
    VEC_RESERVE(*table, count);
    while (table->count < count)
        table->at[table->count++] = NO_ID;
}

struct arena_block {
    struct arena_block *previous;
    char bytes[];
};

struct span arena_copy(struct arena *arena, struct span bytes)
{
    if (bytes.size >= arena->room) {
        arena->room = bytes.size + 1024 + MIN(arena->used, MIB);
        struct arena_block *block = mem_resize(NULL, 1, sizeof *block + arena->room);
        block->previous = arena->blocks;
        arena->blocks = block;
        arena->next = block->bytes;
    }
    char *copy = arena->next;
    if (bytes.size)
        memcpy(copy, bytes.data, bytes.size);
    copy[bytes.size] = '\0';
    arena->next += bytes.size + 1;
    arena->room -= bytes.size + 1;
    arena->used += bytes.size + 1;
    return (struct span){copy, bytes.size};
}

void arena_free(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *previous = arena->blocks->previous;
        free(arena->blocks);
        arena->blocks = previous;
    }
    *arena = (struct arena){0};
}
