// Tarjan's algorithm, with the recursion in arrays.
#include "graph/cycles.h"

#include "base/table/groups.h"

// A node on the path. A large graph is met in no order that a cache could foresee, so all that
// only the path needs is kept here, and the one array that each call reads stays small.
struct cycles_step {
    uint32_t node, lowest;
    uint32_t next, end; // of its callees
};

struct cycles_search {
    struct groups callees; // by caller
    uint32_t *found_at;    // by node, from 1; NO_ID once it has a component
    struct cycles cycles;
    uint32_t clock;
    VEC(struct cycles_step) path;
    VEC(uint32_t) unplaced;
};

static void enter(struct cycles_search *search, uint32_t node)
{
    const uint32_t *start = search->callees.start;
    search->found_at[node] = ++search->clock;
    VEC_PUSH(search->path, (struct cycles_step){node, search->clock, start[node], start[node + 1]});
    VEC_PUSH(search->unplaced, node);
}

static void leave(struct cycles_search *search)
{
    struct cycles_step step = search->path.at[--search->path.count];
    if (search->path.count)
        VEC_LAST(search->path).lowest = MIN(VEC_LAST(search->path).lowest, step.lowest);
    if (search->path.count > PREFETCH_AHEAD)
        __builtin_prefetch(
            &search->callees.members[search->path.at[search->path.count - PREFETCH_AHEAD].next]);
    if (step.lowest != search->found_at[step.node])
        return;
    for (uint32_t member = NO_ID; member != step.node; search->cycles.size[step.node]++) {
        member = search->unplaced.at[--search->unplaced.count];
        search->cycles.component[member] = step.node;
        search->found_at[member] = NO_ID;
    }
}

static void explore(struct cycles_search *search, uint32_t start)
{
    enter(search, start);
    while (search->path.count) {
        struct cycles_step *step = &VEC_LAST(search->path);
        if (step->next == step->end) {
            leave(search);
            continue;
        }
        uint32_t callee = search->callees.members[step->next++];
        if (!search->found_at[callee])
            enter(search, callee);
        else
            step->lowest = MIN(step->lowest, search->found_at[callee]);
    }
}

struct cycles cycles_find(const struct call_graph *graph)
{
    size_t count = graph->nodes.count;
    struct cycles_search search = {GROUPS_BY(graph->calls, struct graph_call, caller, count),
                                   mem_alloc(count, sizeof(uint32_t)),
                                   {mem_alloc_ids(count), mem_alloc(count, sizeof(uint32_t))}};
    // Each call gives its place to its callee.
    for (size_t i = 0; i < graph->calls.count; i++)
        search.callees.members[i] = graph->calls.at[search.callees.members[i]].callee;
    for (uint32_t node = 0; node < count; node++)
        if (!search.found_at[node])
            explore(&search, node);
    groups_free(&search.callees);
    free(search.found_at);
    free(search.path.at);
    free(search.unplaced.at);
    return search.cycles;
}

void cycles_free(struct cycles *cycles)
{
    free(cycles->component);
    free(cycles->size);
}
