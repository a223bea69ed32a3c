// The functions that allocate and free, by name, and what their arguments mean.
#ifndef VALGRIND_ALLOCATORS_H
#define VALGRIND_ALLOCATORS_H

#include <stdint.h>

enum allocator_kind {
    ALLOCATOR_RETURNS_BLOCK,
    ALLOCATOR_STORES_BLOCK, // through its first argument, and returns 0
    ALLOCATOR_COPIES_STRING,
    ALLOCATOR_FREES,
    // With link-time optimisation, either argument of these two may be compiled away.
    ALLOCATOR_NIM_ALLOCATES,
    ALLOCATOR_NIM_FREES,
};

struct allocator {
    enum allocator_kind kind;
    // The numbers of arguments, from 1; or 0.
    unsigned char size, count; // of elements
    unsigned char old_block;   // that it frees or reallocates
};

// The allocator whose symbol starts at this address, or NULL.
const struct allocator *allocators_at(uintptr_t address);

#endif
