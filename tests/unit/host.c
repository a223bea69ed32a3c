// The memory of the recorder's model, outside Valgrind.
#include "../../cmd/valgrind/model/host.h"

#include "base/mem.h"

void *host_alloc(size_t size)
{
    return mem_alloc(size, 1);
}

void *host_resize(void *bytes, size_t size)
{
    return mem_resize(bytes, size, 1);
}

void host_free(void *bytes)
{
    free(bytes);
}

void *host_reserve(size_t size)
{
    return mem_alloc(size, 1);
}

void host_release(void *bytes, size_t size)
{
    (void)size;
    free(bytes);
}
