#include "heap.h"

static uint32_t make_site(struct heap *heap, uint32_t node)
{
    uint32_t number = heap->first_unused;
    if (number) {
        heap->first_unused = heap->sites[number].next_unused;
    } else {
        number = ++heap->site_count;
        heap->sites =
            host_make_room(heap->sites, &heap->site_capacity, number, sizeof *heap->sites);
    }
    heap->sites[number] = (struct heap_site){.node = node};
    map_set(&heap->site_numbers, node, number);
    return number;
}

static uint64_t live_at_peak(const struct heap *heap, const struct heap_site *site)
{
    return site->peak_number == heap->peak_number ? site->live_at_peak : site->live;
}

static void prepare_change(const struct heap *heap, struct heap_site *site)
{
    site->live_at_peak = live_at_peak(heap, site);
    site->peak_number = heap->peak_number;
}

void heap_allocate(struct heap *heap, uint32_t node, uintptr_t address, uint64_t size)
{
    heap_deallocate(heap, address);
    uint32_t number = map_get(&heap->site_numbers, node);
    if (!number)
        number = make_site(heap, node);
    struct heap_site *site = &heap->sites[number];
    site->allocs++;
    if (size == 0)
        return;
    blocks_add(&heap->blocks, (struct block){address, size, number & 0x3fffffffU});
    prepare_change(heap, site);
    site->allocated += size;
    site->live += size;
    heap->live += size;
}

// Of equal peaks, DHAT too takes the last.
static void note_peak(struct heap *heap)
{
    if (heap->live >= heap->peak) {
        heap->peak = heap->live;
        heap->peak_number++;
    }
}

static void subtract(struct heap *heap, struct block block)
{
    struct heap_site *site = &heap->sites[block.site];
    prepare_change(heap, site);
    site->live -= block.size;
    if (!site->earlier)
        heap->live -= block.size;
}

bool heap_deallocate(struct heap *heap, uintptr_t address)
{
    struct block block = blocks_remove(&heap->blocks, address);
    while (block.is_container)
        block = blocks_remove(&heap->blocks, (uintptr_t)block.size);
    if (!block.address)
        return false;
    note_peak(heap);
    subtract(heap, block);
    return true;
}

void heap_add_container(struct heap *heap, uintptr_t container, uintptr_t address)
{
    heap_deallocate(heap, container);
    blocks_add(&heap->blocks, (struct block){container, address, .is_container = true});
}

void heap_retract(struct heap *heap, uintptr_t address)
{
    struct block block = blocks_remove(&heap->blocks, address);
    if (!block.address)
        return;
    subtract(heap, block);
    struct heap_site *site = &heap->sites[block.site];
    if (!site->earlier) {
        site->allocs--;
        site->allocated -= block.size;
    }
}

void heap_begin_reallocation(struct heap *heap, uintptr_t address)
{
    struct block *block = blocks_find(&heap->blocks, address);
    if (block)
        block->reallocating = true;
}

void heap_end_reallocation(struct heap *heap, uintptr_t address)
{
    const struct block *block = blocks_find(&heap->blocks, address);
    if (block && block->reallocating)
        heap_deallocate(heap, address);
}

void heap_end_run(struct heap *heap, bool saved)
{
    heap->first_unused = 0;
    for (uint32_t number = heap->site_count; number; number--) {
        struct heap_site *site = &heap->sites[number];
        bool may_leak = site->live && (saved || site->earlier);
        *site = (struct heap_site){
            .live = site->live, .node = may_leak ? site->node : TREE_TOP, .earlier = true};
        if (site->live == 0) {
            site->next_unused = heap->first_unused;
            heap->first_unused = number;
        }
    }
    map_free(&heap->site_numbers);
    heap->live = heap->peak = 0;
}

void heap_rebuild_nodes(struct heap *heap, struct tree *tree, const struct tree *from)
{
    map_free(&heap->site_numbers);
    for (uint32_t number = 1; number <= heap->site_count; number++) {
        struct heap_site *site = &heap->sites[number];
        if (site->node == TREE_TOP)
            continue;
        site->node = tree_graft(tree, tree_thread_of(from, site->node), from, site->node);
        if (!site->earlier)
            map_set(&heap->site_numbers, site->node, number);
    }
}

static void add_cost(struct heap_cost *sum, const struct heap_cost *cost)
{
    for (enum heap_event event = 0; event < HEAP_EVENT_COUNT; event++)
        sum->of[event] += cost->of[event];
}

struct heap_cost *heap_sum(struct heap *heap, const struct tree *tree, const uint32_t *images,
                           bool exiting)
{
    note_peak(heap);
    struct heap_cost *sums = host_reserve(tree->count * sizeof *sums);
    for (uint32_t number = 1; number <= heap->site_count; number++) {
        const struct heap_site *site = &heap->sites[number];
        if (site->node == TREE_TOP)
            continue;
        struct heap_cost cost = {{[HEAP_ALLOCS] = site->allocs,
                                  [HEAP_ALLOCATED] = site->allocated,
                                  [HEAP_PEAK] = site->earlier ? 0 : live_at_peak(heap, site),
                                  [HEAP_LEAKED] = exiting ? site->live : 0}};
        add_cost(&sums[images ? images[site->node] : site->node], &cost);
    }
    for (uint32_t node = tree->count - 1; node != TREE_TOP; node--)
        if (!heap_cost_is_zero(&sums[node]))
            add_cost(&sums[tree->nodes[node].parent], &sums[node]);
    return sums;
}

void heap_free_sums(struct heap_cost *sums, const struct tree *tree)
{
    host_release(sums, tree->count * sizeof *sums);
}

void heap_free(struct heap *heap)
{
    blocks_free(&heap->blocks);
    host_free(heap->sites);
    map_free(&heap->site_numbers);
    *heap = (struct heap){0};
}
