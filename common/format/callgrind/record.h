// What a record adds to the graph: a function, its self costs and its calls. These are inline
// because they run for nearly every line.
#ifndef FORMAT_CALLGRIND_RECORD_H
#define FORMAT_CALLGRIND_RECORD_H

#include "format/callgrind/run.h"

static inline uint32_t node_here(struct callgrind_run *run, uint32_t name)
{
    uint32_t node = call_graph_node(&run->graph, run->context.object, run->context.file, name,
                                    run->part.thread);
    run->record.first = !run->graph.exact && !run->graph.nodes.at[node].recorded;
    run->graph.nodes.at[node].recorded = true;
    return node;
}

// Logs the record if the graph is exact. A record that is `cut` may lack some of its calls.
static inline void end_record(struct callgrind_run *run, bool cut)
{
    struct call_graph *graph = &run->graph;
    if (graph->exact && (run->record.has_cost || run->record.calls.count)) {
        graph->exact = invocations_add(graph, run->record.node, run->record.self,
                                       run->record.calls.at, run->record.calls.count) ||
                       (cut && invocations_add(graph, run->record.node, run->record.self, NULL, 0));
        if (!graph->exact)
            callgrind_damage_note(&run->damage, &run->damage.disorder, 0);
    }
    run->record.self = run->record.calls.count = 0;
    run->record.has_cost = false;
}

// Ends the record before it.
static inline void begin_record(struct callgrind_run *run, uint32_t name)
{
    end_record(run, false);
    run->record.node = node_here(run, name);
    run->context.inlined_file = run->context.file;
    run->context.next_object = run->context.next_file = NO_ID;
    run->context.expected = EXPECT_COST;
}

static inline void add_self_cost(struct callgrind_run *run, uint64_t line, uint64_t cost)
{
    if (!add_checked(&run->graph.total, cost)) {
        callgrind_damage_note(&run->damage, &run->damage.overflows, 0);
        return;
    }
    struct graph_node *node = &run->graph.nodes.at[run->record.node];
    node->self += cost;
    if (node->line == 0 && run->context.inlined_file == run->context.file)
        node->line = graph_line(line);
    run->record.self += cost;
    run->record.has_cost = true;
}

// The first three numbers say who is called.
static inline void add_call(struct callgrind_run *run, uint32_t object, uint32_t file,
                            uint32_t name, uint64_t line, uint64_t cost)
{
    uint32_t callee = call_graph_node(&run->graph, object, file, name, run->part.thread);
    run->context.next_object = run->context.next_file = run->context.callee_object =
        run->context.callee_file = NO_ID;
    struct graph_call call = {run->record.node, callee, graph_line(line), run->context.call_count,
                              cost};
    uint32_t index = call_graph_add_call(&run->graph, call, run->record.first);
    if (run->graph.exact)
        VEC_PUSH(run->record.calls, (struct claim){index, call.count});
}

#endif
