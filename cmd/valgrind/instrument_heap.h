// What is added to a block of the program so that allocation.h is told of it.
#ifndef VALGRIND_INSTRUMENT_HEAP_H
#define VALGRIND_INSTRUMENT_HEAP_H

#include "allocators.h"
#include "ir.h"

// If the allocator at `start` shows that the stores of its object must be watched, this makes the
// block one that only has the core translate that object again, and returns true.
bool instrument_heap_restart(IRSB *out, const struct allocator *allocator, Addr start);

// At the start of an allocator, after the follower has been told.
void instrument_heap_entry(IRSB *out, const struct allocator *allocator, Int sp_offset);

// Before a return to `target`.
void instrument_heap_return(IRSB *out, IRExpr *target, Int sp_offset);

// After a store that is watched.
void instrument_heap_store(IRSB *out, IRExpr *address);

#endif
