#include "graph/call_graph.h"

struct call_graph call_graph_make(void)
{
    struct call_graph graph = {0};
    intern_add(&graph.names, span_of(""));
    return graph;
}

struct call_graph call_graph_copy_costs(const struct call_graph *graph)
{
    return (struct call_graph){.functions = VEC_COPY(graph->functions),
                               .nodes = VEC_COPY(graph->nodes),
                               .calls = VEC_COPY(graph->calls),
                               .total = graph->total};
}

void call_graph_clear(struct call_graph *graph)
{
    graph->total = 0;
    VEC_FREE(graph->functions);
    VEC_FREE(graph->nodes);
    VEC_FREE(graph->calls);
    VEC_FREE(graph->line_costs);
    VEC_FREE(graph->invocations);
    VEC_FREE(graph->unclaimed);
    VEC_FREE(graph->repeats);
    idmap_free(&graph->homes);
    idmap_free(&graph->node_ids);
    idmap_free(&graph->call_ids);
    idmap_free(&graph->function_ids);
    idmap_free(&graph->line_ids);
    VEC_FREE(graph->last_node);
}

void call_graph_free(struct call_graph *graph)
{
    call_graph_clear(graph);
    intern_free(&graph->names);
    buf_free(&graph->event);
    buf_free(&graph->headers);
}

struct function call_graph_function(const struct call_graph *graph, uint32_t id)
{
    struct graph_function function = graph->functions.at[id];
    return (struct function){
        call_graph_name(graph, function.name), call_graph_name(graph, function.file),
        call_graph_name(graph, function.object), function.number, function.line};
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

void call_graph_prefetch_nodes(const struct call_graph *graph, const struct span *names,
                               size_t count)
{
    uint32_t ids[GRAPH_PREFETCH_NAMES];
    size_t known = intern_prefetch_batch(&graph->names, names, count, ids);
    for (size_t i = 0; i < known; i++) {
        uint32_t node = id_table_get(&graph->last_node, ids[i]);
        if (node != NO_ID)
            PREFETCH_ITEM(&graph->nodes.at[node]);
    }
}

void call_graph_add_line_cost(struct call_graph *graph, struct line_cost cost)
{
    size_t id = graph->line_costs.count;
    cost.invocation = (uint32_t)graph->invocations.count;
    if (!graph->exact)
        id = idmap_add(&graph->line_ids, (struct idmap_key){cost.line, cost.node, cost.file}, id);
    if (id == graph->line_costs.count)
        VEC_PUSH(graph->line_costs, cost);
    else
        graph->line_costs.at[id].cost += cost.cost;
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
