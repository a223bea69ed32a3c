// Tarjan's algorithm, with the recursion in arrays.
#include "graph/cycles.h"

#include "base/table/groups.h"

// Kept together, since a large graph is met in no order that a cache could foresee.
struct cycles_node {
    uint32_t found_at, lowest; // from 1; `found_at` is NO_ID once it has a component
    uint32_t next, end;        // of its callees
};

struct cycles_search {
    struct cycles_node *nodes;
    uint32_t *callees; // grouped by caller
    struct cycles cycles;
    uint32_t clock;
    VEC(uint32_t) path, unplaced;
};

static void enter(struct cycles_search *search, uint32_t id)
{
    struct cycles_node *node = &search->nodes[id];
    node->found_at = node->lowest = ++search->clock;
    VEC_PUSH(search->path, id);
    VEC_PUSH(search->unplaced, id);
}

static void leave(struct cycles_search *search, uint32_t id)
{
    struct cycles_node node = search->nodes[id];
    if (--search->path.count) {
        uint32_t *above = &search->nodes[VEC_LAST(search->path)].lowest;
        *above = MIN(*above, node.lowest);
    }
    if (node.lowest != node.found_at)
        return;
    for (uint32_t member = NO_ID; member != id; search->cycles.size[id]++) {
        member = search->unplaced.at[--search->unplaced.count];
        search->cycles.component[member] = id;
        search->nodes[member].found_at = NO_ID;
    }
}

static void explore(struct cycles_search *search, uint32_t start)
{
    enter(search, start);
    while (search->path.count) {
        struct cycles_node *node = &search->nodes[VEC_LAST(search->path)];
        if (node->next == node->end) {
            leave(search, VEC_LAST(search->path));
            continue;
        }
        uint32_t callee = search->callees[node->next++];
        if (!search->nodes[callee].found_at)
            enter(search, callee);
        else
            node->lowest = MIN(node->lowest, search->nodes[callee].found_at);
    }
}

struct cycles cycles_find(const struct call_graph *graph)
{
    size_t count = graph->nodes.count;
    struct groups calls = GROUPS_BY(graph->calls, struct graph_call, caller, count);
    struct cycles_search search = {mem_alloc(count, sizeof(struct cycles_node)),
                                   calls.members,
                                   {mem_alloc_ids(count), mem_alloc(count, sizeof(uint32_t))}};
    for (size_t i = 0; i < graph->calls.count; i++)
        search.callees[i] = graph->calls.at[calls.members[i]].callee;
    for (size_t node = 0; node < count; node++)
        search.nodes[node] = (struct cycles_node){0, 0, calls.start[node], calls.start[node + 1]};
    for (uint32_t node = 0; node < count; node++)
        if (!search.nodes[node].found_at)
            explore(&search, node);
    groups_free(&calls);
    free(search.nodes);
    free(search.path.at);
    free(search.unplaced.at);
    return search.cycles;
}

void cycles_free(struct cycles *cycles)
{
    free(cycles->component);
    free(cycles->size);
}
