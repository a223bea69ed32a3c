// Tarjan's algorithm, with the recursion in arrays.
#include "graph/cycles.h"

#include "base/groups.h"

struct search {
    const struct call_graph *graph;
    struct groups calls; // by caller
    struct cycles cycles;
    uint32_t *found_at, *lowest, *next_call; // by node; `found_at` counts from 1
    uint32_t clock;
    VEC(uint32_t) path, unplaced;
};

static void enter(struct search *search, uint32_t node)
{
    search->found_at[node] = search->lowest[node] = ++search->clock;
    search->next_call[node] = search->calls.start[node];
    VEC_PUSH(search->path, node);
    VEC_PUSH(search->unplaced, node);
}

static void leave(struct search *search, uint32_t node)
{
    if (--search->path.count) {
        uint32_t *above = &search->lowest[VEC_LAST(search->path)];
        *above = MIN(*above, search->lowest[node]);
    }
    if (search->lowest[node] != search->found_at[node])
        return;
    for (uint32_t member = NO_ID; member != node; search->cycles.size[node]++) {
        member = search->unplaced.at[--search->unplaced.count];
        search->cycles.component[member] = node;
    }
}

static void explore(struct search *search, uint32_t start)
{
    enter(search, start);
    while (search->path.count) {
        uint32_t node = VEC_LAST(search->path);
        if (search->next_call[node] == search->calls.start[node + 1]) {
            leave(search, node);
            continue;
        }
        uint32_t call = search->calls.members[search->next_call[node]++];
        uint32_t callee = search->graph->calls.at[call].callee;
        if (!search->found_at[callee])
            enter(search, callee);
        else if (search->cycles.component[callee] == NO_ID)
            search->lowest[node] = MIN(search->lowest[node], search->found_at[callee]);
    }
}

struct cycles cycles_find(const struct call_graph *graph)
{
    size_t count = graph->nodes.count;
    struct search search = {
        .graph = graph,
        .calls = GROUPS_BY(graph->calls, struct graph_call, caller, count),
        .cycles = {mem_alloc_ids(count), mem_alloc(count, sizeof(uint32_t))},
        .found_at = mem_alloc(count, sizeof(uint32_t)),
        .lowest = mem_alloc(count, sizeof(uint32_t)),
        .next_call = mem_alloc(count, sizeof(uint32_t)),
    };
    for (uint32_t node = 0; node < count; node++)
        if (!search.found_at[node])
            explore(&search, node);
    groups_free(&search.calls);
    free(search.found_at);
    free(search.lowest);
    free(search.next_call);
    free(search.path.at);
    free(search.unplaced.at);
    return search.cycles;
}

void cycles_free(struct cycles *cycles)
{
    free(cycles->component);
    free(cycles->size);
}
