// Follows the calls of allocators into the follower's heap. They run as they are, so that their
// instructions are counted too. Of allocators that call each other, only the outermost allocates.
#ifndef VALGRIND_ALLOCATION_H
#define VALGRIND_ALLOCATION_H

#include "allocators.h"
#include "model/nim.h"

// What a pointer is masked with on its way to be freed, once allocation_enter has seen it. With 0,
// the allocator gets NULL and does nothing.
extern uintptr_t allocation_free_mask;

// Call this before any of the others.
void allocation_init(bool records_heap);

bool allocation_is_recorded(void);

// Whether the program has called an allocator, even in a pause.
bool allocation_was_seen(void);

// Whether the stores of the code at this address are to be reported, since its object has Nim's
// allocator.
bool allocation_watches_stores(uintptr_t code);

// Makes that so, for the object of this code.
void allocation_watch_stores(uintptr_t code);

// Such code has written to the first NIM_HEADER bytes of a page.
void allocation_store(uintptr_t address);

// A system call has succeeded. Nim gets its largest blocks by one, and frees a thread's heap so.
void allocation_system_call(unsigned call, const uintptr_t *arguments, uintptr_t result);

// The bytes that the program has mapped for itself, outside any allocator, since the last call.
uint64_t allocation_take_mapped(void);

// An allocator has been entered, with these arguments, and follow_entry has been told.
void allocation_enter(const struct allocator *allocator, uintptr_t return_address, uintptr_t first,
                      uintptr_t second, uintptr_t third, uintptr_t fourth);

// A function returns to the address that the running stack's `allocator_calls` await. The follower
// has not been told yet.
void allocation_return(uintptr_t sp, uintptr_t result);

#endif
