// The recorder's heap, outside Valgrind, beside a count that copies every site at each peak.
#include "check.h"

#include "../../cmd/valgrind/model/heap.h"

enum { SITES = 7, PLACES = 40000, STEPS = 150000, FIRST_FUNCTION = 2 };

struct plain_heap {
    struct {
        uint64_t size;
        size_t site;
    } places[PLACES];
    struct heap_cost sites[SITES]; // `leaked` is what is live
    uint64_t live, peak;
};

static void plain_free(struct plain_heap *plain, size_t place)
{
    plain->sites[plain->places[place].site].of[HEAP_LEAKED] -= plain->places[place].size;
    plain->live -= plain->places[place].size;
    plain->places[place].size = 0;
}

static void plain_allocate(struct plain_heap *plain, size_t place, size_t site, uint64_t size)
{
    plain_free(plain, place);
    plain->places[place].size = size;
    plain->places[place].site = site;
    plain->sites[site].of[HEAP_ALLOCS]++;
    plain->sites[site].of[HEAP_ALLOCATED] += size;
    plain->sites[site].of[HEAP_LEAKED] += size;
    plain->live += size;
    if (plain->live < plain->peak)
        return;
    plain->peak = plain->live;
    for (size_t i = 0; i < SITES; i++)
        plain->sites[i].of[HEAP_PEAK] = plain->sites[i].of[HEAP_LEAKED];
}

static uint32_t node_of(struct tree *tree, size_t site)
{
    return tree_child(tree, tree_thread(tree, 1), FIRST_FUNCTION + (uint32_t)site);
}

// Nothing but the sites keeps their nodes, so each gets another number.
static void prune(struct heap *heap, struct tree *tree)
{
    struct tree pruned = tree_copy_counted(tree);
    heap_rebuild_nodes(heap, &pruned, tree);
    tree_free(tree);
    *tree = pruned;
}

// The heap grows and shrinks in turn. `spacing` is that of the addresses.
static void test_random_blocks(uint64_t seed, uintptr_t spacing)
{
    struct plain_heap *plain = mem_alloc(1, sizeof *plain);
    struct tree tree = tree_make(100);
    struct heap heap = {0};
    for (size_t step = 0; step < STEPS; step++) {
        size_t place = check_random(&seed, PLACES), site = check_random(&seed, SITES);
        uintptr_t address = (place + 1) * spacing;
        if (check_random(&seed, 4) < (step * 4 / STEPS % 2 ? 1U : 3U)) {
            uint64_t size = check_random(&seed, 3) << (step == 5 ? 40 : 0);
            heap_allocate(&heap, node_of(&tree, site), address, size);
            plain_allocate(plain, place, site, size);
        } else {
            CHECK(heap_deallocate(&heap, address) == (plain->places[place].size > 0));
            plain_free(plain, place);
        }
        if (step % 10000 == 100)
            prune(&heap, &tree);
    }
    struct heap_cost *sums = heap_sum(&heap, &tree, NULL, true);
    CHECK(sums[TREE_TOP].of[HEAP_PEAK] == plain->peak);
    for (size_t site = 0; site < SITES; site++)
        CHECK(memcmp(&sums[node_of(&tree, site)], &plain->sites[site], sizeof *sums) == 0);
    heap_free_sums(sums, &tree);
    heap_free(&heap);
    tree_free(&tree);
    free(plain);
}

static void test_realloc_spares_another_threads_block(void)
{
    struct tree tree = tree_make(100);
    struct heap heap = {0};
    heap_allocate(&heap, node_of(&tree, 0), 64, 10);
    heap_begin_reallocation(&heap, 64);
    heap_allocate(&heap, node_of(&tree, 1), 64, 7);
    heap_end_reallocation(&heap, 64);
    CHECK(heap.live == 7);
    heap_free(&heap);
    tree_free(&tree);
}

int main(void)
{
    for (uint64_t seed = 1; seed <= 4; seed++)
        for (uintptr_t spacing = 8; spacing <= 1 << 21; spacing *= 64)
            test_random_blocks(seed, spacing);
    test_realloc_spares_another_threads_block();
    return 0;
}
