// The live blocks of a heap, by address. It is a hash table with chains, so that growing copies no
// block: each takes 24 bytes, and 4 to 8 more in the table.
#ifndef VALGRIND_BLOCKS_H
#define VALGRIND_BLOCKS_H

#include "host.h"

struct block {
    uintptr_t address; // 0 in an unused one
    uint64_t size;
    uint32_t site : 30;
    uint32_t is_container : 1; // it is no block, but holds the one whose address is `size`
    uint32_t reallocating : 1; // a call of realloc on it is under way
    uint32_t next;             // in its chain, or among the unused
};

// It starts zeroed. Blocks have numbers from 1.
struct blocks {
    struct block **chunks;
    size_t chunk_capacity;
    uint32_t count, first_unused;
    uint32_t *chains;
    size_t chain_count;
};

// The block at this address, or NULL. The pointer lasts until that block is removed.
struct block *blocks_find(const struct blocks *blocks, uintptr_t address);

// Adds a block at an address that is not 0, and has none.
void blocks_add(struct blocks *blocks, struct block block);

// Removes the block at this address, and returns it. If there is none, its address is 0.
struct block blocks_remove(struct blocks *blocks, uintptr_t address);

// Frees the table, and leaves it empty.
void blocks_free(struct blocks *blocks);

#endif
