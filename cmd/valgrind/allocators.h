// The functions that allocate and free, by name, and what their arguments mean.
#ifndef VALGRIND_ALLOCATORS_H
#define VALGRIND_ALLOCATORS_H

#include <stdbool.h>
#include <stdint.h>

enum allocator_kind {
    ALLOCATOR_RETURNS_BLOCK,
    ALLOCATOR_STORES_BLOCK, // through its first argument, and returns 0
    ALLOCATOR_COPIES_STRING,
    ALLOCATOR_FREES,
    // See model/nim.h.
    ALLOCATOR_NIM_GETS_CHUNK,
    ALLOCATOR_NIM_FREES_CHUNK,
    ALLOCATOR_NIM_OTHER, // it only shows that its object has Nim's allocator
};

struct allocator {
    enum allocator_kind kind;
    // The numbers of arguments, from 1; or 0.
    unsigned char size, count; // of elements
    unsigned char old_block;   // that it frees or reallocates
    // The size is that of the block that it gets from another allocator, if it does, since
    // link-time optimisation may have removed some of its parameters.
    bool defers;
};

static inline bool allocator_is_nim(const struct allocator *allocator)
{
    return allocator->kind >= ALLOCATOR_NIM_GETS_CHUNK;
}

// The allocator whose symbol starts at this address, or NULL.
const struct allocator *allocators_at(uintptr_t address);

#endif
