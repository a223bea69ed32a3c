// mimalloc's own functions, as Lean and others call them.
#include <mimalloc.h>

#include "scene.h"

FRAME static void in_plain(void)
{
    mi_free(mi_malloc_small(24));
    mi_free_size(mi_zalloc(100), 100);
    mi_free(mi_mallocn(3, 10));
    mi_free(mi_strdup("five!"));
    mi_free(mi_realloc(mi_malloc_aligned(40, 256), 300));
    STAY();
}

FRAME static void in_heap(void)
{
    mi_heap_t *heap = mi_heap_get_default();
    if (!mi_heap_recalloc(heap, mi_heap_calloc(heap, 2, 50), 7, 1000))
        abort();
}

int main(void)
{
    in_plain();
    in_heap();
    return 0;
}
