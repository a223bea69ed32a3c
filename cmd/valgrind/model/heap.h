// What a process has allocated, by site: the node of the tree that called an allocator.
//
// A peak is noted when the heap is about to shrink from it, and takes no pass over the sites. Peaks
// are numbered, and a site that is about to change first keeps its live bytes if there has been a
// peak since it last did.
//
// A run, which is what one saved profile holds, has the peak of the blocks that it allocated
// itself. Blocks of earlier runs are followed only to see whether they are leaked.
#ifndef VALGRIND_HEAP_H
#define VALGRIND_HEAP_H

#include "blocks.h"
#include "stacks/heap_event.h"
#include "tree.h"

struct heap_site {
    uint64_t allocs, allocated, live;
    uint64_t peak_number, live_at_peak;
    uint32_t node; // TREE_TOP if its costs have been discarded
    bool earlier;  // it belongs to an earlier run
    uint32_t next_unused;
};

// It starts zeroed. Sites have numbers from 1.
struct heap {
    struct blocks blocks;
    struct heap_site *sites;
    size_t site_capacity;
    uint32_t site_count, first_unused;
    struct map site_numbers;          // by node, for this run
    uint64_t live, peak, peak_number; // of this run
};

struct heap_cost {
    uint64_t of[HEAP_EVENT_COUNT];
};

static inline bool heap_cost_is_zero(const struct heap_cost *cost)
{
    return !(cost->of[HEAP_ALLOCS] | cost->of[HEAP_LEAKED]);
}

// A block has been allocated. One that was at this address must have been freed unseen.
void heap_allocate(struct heap *heap, uint32_t node, uintptr_t address, uint64_t size);

// A block is being freed. False if there is none at this address.
bool heap_deallocate(struct heap *heap, uintptr_t address);

// A block lies within one of another allocator's, which is not counted. Freeing that frees it too.
void heap_add_container(struct heap *heap, uintptr_t container, uintptr_t address);

// What was just taken for a block has proved not to be one.
void heap_retract(struct heap *heap, uintptr_t address);

// A call of realloc begins. It may fail, so the block is not freed yet.
void heap_begin_reallocation(struct heap *heap, uintptr_t address);

// It has freed the block. Another thread may have got a new one at this address since, which stays.
void heap_end_reallocation(struct heap *heap, uintptr_t address);

// Begins another run. The costs of this one have been saved, or else are discarded.
void heap_end_run(struct heap *heap, bool saved);

// Moves the sites from their nodes in `from` to the same in `tree`.
void heap_rebuild_nodes(struct heap *heap, struct tree *tree, const struct tree *from);

// The inclusive costs of this run by node of `tree`, for heap_free_sums to free. `images` gives the
// node of `tree` for that of each site, and is NULL if they are the same. Only a process that is
// `exiting` has leaked anything.
struct heap_cost *heap_sum(struct heap *heap, const struct tree *tree, const uint32_t *images,
                           bool exiting);

void heap_free_sums(struct heap_cost *sums, const struct tree *tree);

// Forgets all blocks and sites, and leaves the heap empty.
void heap_free(struct heap *heap);

#endif
