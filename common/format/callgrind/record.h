// What a record adds to the graph: a function, its self costs and its calls. These are inline
// because they run for nearly every line.
#ifndef FORMAT_CALLGRIND_RECORD_H
#define FORMAT_CALLGRIND_RECORD_H

#include "format/callgrind/parser.h"
#include "graph/invocations.h"

static inline uint32_t line_in_32_bits(uint64_t line)
{
    return line <= UINT32_MAX ? (uint32_t)line : 0;
}

static inline uint32_t node_here(struct run *run, uint32_t name)
{
    uint32_t node = call_graph_node(&run->graph, run->object, run->file, name, run->thread);
    run->first_record = !run->graph.exact && !run->graph.nodes.at[node].recorded;
    run->graph.nodes.at[node].recorded = true;
    return node;
}

// Logs the record if the graph is exact. A record that is `cut` may lack some of its calls.
static inline void end_record(struct parser *parser, bool cut)
{
    struct run *run = &parser->run;
    struct call_graph *graph = &run->graph;
    if (graph->exact && (run->record_has_cost || run->record_calls.count)) {
        graph->exact = invocations_add(graph, run->node, run->record_self, run->record_calls.at,
                                       run->record_calls.count) ||
                       (cut && invocations_add(graph, run->node, run->record_self, NULL, 0));
        if (!graph->exact)
            note_damage(parser, &run->disorder, 0);
    }
    run->record_self = run->record_calls.count = 0;
    run->record_has_cost = false;
}

// Ends the record before it.
static inline void begin_record(struct parser *parser, uint32_t name)
{
    struct run *run = &parser->run;
    end_record(parser, false);
    run->node = node_here(run, name);
    run->inlined_file = run->file;
    run->next_object = run->next_file = NO_ID;
    run->expected = EXPECT_COST;
}

static inline void add_self_cost(struct parser *parser, uint64_t line, uint64_t cost)
{
    struct run *run = &parser->run;
    if (!add_checked(&run->graph.total, cost)) {
        note_damage(parser, &run->overflows, 0);
        return;
    }
    struct graph_node *node = &run->graph.nodes.at[run->node];
    node->self += cost;
    if (node->line == 0 && run->inlined_file == run->file)
        node->line = line_in_32_bits(line);
    run->record_self += cost;
    run->record_has_cost = true;
}

// The first three numbers say who is called.
static inline void add_call(struct run *run, uint32_t object, uint32_t file, uint32_t name,
                            uint64_t line, uint64_t cost)
{
    uint32_t callee = call_graph_node(&run->graph, object, file, name, run->thread);
    run->next_object = run->next_file = run->callee_object = run->callee_file = NO_ID;
    struct graph_call call = {run->node, callee, line_in_32_bits(line), run->call_count, cost};
    uint32_t index = call_graph_add_call(&run->graph, call, run->first_record);
    if (run->graph.exact)
        VEC_PUSH(run->record_calls, index);
}

#endif
