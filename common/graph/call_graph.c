#include "graph/call_graph.h"

struct call_graph call_graph_make(void)
{
    struct call_graph graph = {0};
    intern_add(&graph.names, span_of(""));
    return graph;
}

void call_graph_free(struct call_graph *graph)
{
    intern_free(&graph->names);
    free(graph->functions.at);
    free(graph->nodes.at);
    free(graph->calls.at);
    buf_free(&graph->event);
    buf_free(&graph->headers);
    free(graph->invocations.at);
    free(graph->unclaimed.at);
    free(graph->repeats.at);
    idmap_free(&graph->homes);
    idmap_free(&graph->node_ids);
    idmap_free(&graph->call_ids);
    idmap_free(&graph->function_ids);
    free(graph->last_node.at);
}

uint32_t call_graph_look_up(struct call_graph *graph, uint32_t object, uint32_t file, uint32_t name,
                            uint32_t thread)
{
    uint32_t home = idmap_add(&graph->homes, (struct idmap_key){file, object}, graph->homes.count);
    struct idmap_key key = {name, home, thread};
    uint32_t id = idmap_add(&graph->node_ids, key, graph->nodes.count);
    if (id == graph->nodes.count)
        VEC_PUSH(graph->nodes, (struct graph_node){object, file, name, thread, .function = NO_ID});
    id_table_set(&graph->last_node, name, id);
    return id;
}

// The nodes of one name that have a record.
struct namesakes {
    uint32_t count, last;
};

bool call_graph_resolve_callees(struct call_graph *graph, bool fill_gaps)
{
    idmap_free(&graph->call_ids);
    idmap_free(&graph->node_ids);
    struct graph_node *nodes = graph->nodes.at;
    struct namesakes *by_name = mem_alloc(intern_count(&graph->names), sizeof *by_name);
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        if (nodes[node].recorded) {
            by_name[nodes[node].name].count++;
            by_name[nodes[node].name].last = node;
        }
    }
    bool fits = true;
    for (size_t i = 0; fits && i < graph->calls.count; i++) {
        struct graph_call *call = &graph->calls.at[i];
        struct graph_node *callee = &nodes[call->callee];
        if (callee->recorded)
            continue;
        struct namesakes namesakes = by_name[callee->name];
        if (namesakes.count == 1 && nodes[namesakes.last].thread == callee->thread)
            call->callee = namesakes.last;
        else if (namesakes.count == 0 && fill_gaps &&
                 (fits = add_checked(&graph->total, call->cost)))
            callee->self += call->cost;
    }
    free(by_name);
    return fits;
}

void call_graph_assign(struct call_graph *graph, uint32_t node, uint32_t name, uint32_t family)
{
    struct graph_node *member = &graph->nodes.at[node];
    struct idmap_key key = {name, member->object, member->file};
    member->function = idmap_add(&graph->function_ids, key, graph->functions.count);
    if (member->function == graph->functions.count)
        VEC_PUSH(graph->functions, (struct graph_function){key.a, key.b, name, 0, family});
    struct graph_function *function = &graph->functions.at[member->function];
    if (function->line == 0)
        function->line = member->line;
}

wide_t *call_graph_spent(const struct call_graph *graph)
{
    wide_t *costs = mem_alloc(graph->nodes.count, sizeof *costs);
    for (size_t node = 0; node < graph->nodes.count; node++)
        costs[node] = graph->nodes.at[node].self;
    for (size_t i = 0; i < graph->calls.count; i++)
        if (graph->calls.at[i].caller != graph->calls.at[i].callee)
            costs[graph->calls.at[i].caller] += graph->calls.at[i].cost;
    return costs;
}
