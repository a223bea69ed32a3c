#include "model/host.h"

#include "machine.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_vki.h"
#include "valgrind.h"

static size_t whole_pages(size_t size)
{
    return (size + VKI_PAGE_SIZE - 1) / VKI_PAGE_SIZE * VKI_PAGE_SIZE;
}

void *host_alloc(size_t size)
{
    return VG_(calloc)("cg-record", 1, size);
}

void *host_resize(void *bytes, size_t size)
{
    return VG_(realloc)("cg-record", bytes, size);
}

void host_free(void *bytes)
{
    if (bytes)
        VG_(free)(bytes);
}

void *host_reserve(size_t size)
{
#if __VALGRIND_MAJOR__ == 3 && __VALGRIND_MINOR__ < 21
    void *bytes = VG_(am_shadow_alloc)(whole_pages(size));
    if (!bytes)
        VG_(out_of_memory_NORETURN)("cg-record", size);
    return bytes;
#else
    SysRes mapped = VG_(am_shadow_alloc)(whole_pages(size));
    if (sr_isError(mapped))
        VG_(out_of_memory_NORETURN)("cg-record", size, sr_Err(mapped));
    return (void *)sr_Res(mapped); // NOLINT(performance-no-int-to-ptr)
#endif
}

void host_release(void *bytes, size_t size)
{
    VG_(am_munmap_valgrind)((Addr)bytes, whole_pages(size));
}

uintptr_t host_return_address(uintptr_t return_sp)
{
    Addr slot = return_sp - MACHINE_CALL_BYTES;
    const NSegment *segment = MACHINE_CALL_BYTES ? VG_(am_find_nsegment)(slot) : NULL;
    if (!segment || !segment->hasR || return_sp - 1 > segment->end)
        return 0;
    return host_read_word(slot);
}
