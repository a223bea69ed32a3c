// The memory that the tree, the stacks and the writer need, and their look at the program's. A
// Valgrind tool has no libc, so host.c gets memory from the core, and the unit tests from malloc.
// Running out of it ends the program.
#ifndef VALGRIND_HOST_H
#define VALGRIND_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Bytes that the core's pools grow by.
enum { HOST_POOL_SIZE = 1 << 18 };

// Zeroed bytes, for host_free to free.
void *host_alloc(size_t size);

// As realloc.
void *host_resize(void *bytes, size_t size);

// An array of `*capacity` elements of this size, grown if need be to have the one at `index`.
static inline void *host_make_room(void *array, size_t *capacity, size_t index, size_t size)
{
    if (index < *capacity)
        return array;
    *capacity = 2 * index + 16;
    return host_resize(array, *capacity * size);
}

// Takes NULL too.
void host_free(void *bytes);

// Zeroed bytes that take up memory only once they are touched, for host_release to free.
void *host_reserve(size_t size);

// `size` is what was reserved.
void host_release(void *bytes, size_t size);

// A word of the program's memory, which must be readable.
static inline uintptr_t host_read_word(uintptr_t address)
{
    return *(const uintptr_t *)address; // NOLINT(performance-no-int-to-ptr)
}

// Where a running function will return to, if that leaves the stack pointer at `return_sp`. It is 0
// if the memory cannot be read, or the processor keeps the address elsewhere.
uintptr_t host_return_address(uintptr_t return_sp);

#endif
