// Follows the calls of allocators into the follower's heap. They run as they are, so that their
// instructions are counted too. Of allocators that call each other, only the outermost allocates.
#ifndef VALGRIND_ALLOCATION_H
#define VALGRIND_ALLOCATION_H

#include "allocators.h"
#include "model/host.h"

// Call this before any of the others.
void allocation_init(bool records_heap);

bool allocation_is_recorded(void);

// Whether the program has called an allocator, even in a pause.
bool allocation_was_seen(void);

// An allocator has been entered, with these arguments, and follow_entry has been told.
void allocation_enter(const struct allocator *allocator, uintptr_t return_address, uintptr_t first,
                      uintptr_t second, uintptr_t third, uintptr_t fourth);

// A function returns to the `return_address` of the running stack's allocator call. The follower
// has not been told yet.
void allocation_return(uintptr_t sp, uintptr_t result);

#endif
