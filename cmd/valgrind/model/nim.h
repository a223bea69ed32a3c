// Follows Nim's own allocator by its data. Its rawAlloc and rawDealloc cannot be watched, since C
// compilers inline them wherever they like, but getBigChunk and freeBigChunk stay functions.
//
// A chunk begins at a page, with a header. It is one large block, or else one page of small cells:
//
//     offset   0         8     16     24    32        40        48         56       64
//     Nim 1    prevSize  size  next   prev  freeList  free      acc                 cells
//     Nim 2.0  prevSize  size  owner  next  prev      freeList  free       acc      cells
//     Nim 2.2  prevSize  size  owner  next  prev      freeList  free, acc  foreign  cells
//
// A cell is allocated when `acc` moves past it or it leaves `freeList`, and freed when it joins
// that list.
#ifndef VALGRIND_NIM_H
#define VALGRIND_NIM_H

#include "heap.h"

enum { NIM_PAGE = 4096, NIM_HEADER = 64 };

// From this size, a block is no chunk but a mapping of its own.
enum { NIM_HUGE_BLOCK = (1 << 30) - (1 << 24) + 1 };

// It starts zeroed.
struct nim_heap {
    struct map numbers; // of chunks, by their address, from 1
    struct nim_chunk *chunks;
    size_t capacity;
};

// getBigChunk has returned a chunk, for these first two arguments. Returns the block that it is.
// One that proves to be a page of cells is retracted from the heap later.
struct block nim_get_chunk(struct nim_heap *nim, uintptr_t chunk, const uintptr_t *arguments);

// freeBigChunk has been called, with these first two arguments.
void nim_free_chunk(struct nim_heap *nim, struct heap *heap, const uintptr_t *arguments);

// The program has written to the first NIM_HEADER bytes of a page. Frees the cells that this shows
// to be free. Returns the one that it shows to be allocated, or a block without an address.
struct block nim_read_header(struct nim_heap *nim, struct heap *heap, uintptr_t page);

// Frees all that was in memory which the program has unmapped, as Nim does when a thread ends.
void nim_unmap(struct nim_heap *nim, struct heap *heap, uintptr_t start, size_t size);

#endif
