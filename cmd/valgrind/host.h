// The memory that the tree, the stacks and the writer need. A Valgrind tool has no libc, so host.c
// gets it from the core, and the unit tests from malloc. Running out of it ends the program.
#ifndef VALGRIND_HOST_H
#define VALGRIND_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Zeroed bytes, for host_free to free.
void *host_alloc(size_t size);

// As realloc.
void *host_resize(void *bytes, size_t size);

// Takes NULL too.
void host_free(void *bytes);

// Zeroed bytes that take up memory only once they are touched, for host_release to free.
void *host_reserve(size_t size);

// `size` is what was reserved.
void host_release(void *bytes, size_t size);

#endif
