// What a record adds to the graph: a function, its self costs and its calls. Most of these are
// inline because they run for nearly every line.
#ifndef FORMAT_CALLGRIND_RECORD_H
#define FORMAT_CALLGRIND_RECORD_H

#include "format/callgrind/run.h"

// Gives the record its node. That waits for its first cost, since some profilers state the file
// after the name, and some list all names ahead, under any file.
static inline void open_record(struct callgrind_run *run)
{
    const struct callgrind_context *context = &run->context;
    uint32_t file = context->file != GRAPH_NO_NAME ? context->file : context->inlined_file;
    run->record.node =
        call_graph_node(&run->graph, context->object, file, run->record.name, run->part.thread);
    struct graph_node *node = &run->graph.nodes.at[run->record.node];
    run->record.first = !node->recorded;
    node->recorded = true;
}

// The same where the record may be a PHP fork's, or a repeat from before one. `line` is its first
// cost line. False, in silence, if it is a repeat.
bool open_any_record(struct callgrind_run *run, struct span line);

// The slow half of end_record.
void log_unusual_record(struct callgrind_run *run, bool cut);

// Logs the record if the graph is exact. A record that is `cut` may lack some of its calls.
static inline void end_record(struct callgrind_run *run, bool cut)
{
    struct call_graph *graph = &run->graph;
    struct callgrind_record *record = &run->record;
    if (graph->exact && record->node != NO_ID &&
        (php_is_switch(record->name) ||
         record->calls.count > graph->unclaimed.count - run->fibers.waiting ||
         !invocations_add(graph, record->node, record->self, record->calls.at,
                          record->calls.count)))
        log_unusual_record(run, cut);
    record->self = record->calls.count = 0;
    record->node = NO_ID;
}

// Ends the record before it.
static inline void begin_record(struct callgrind_run *run, uint32_t name)
{
    struct callgrind_context *context = &run->context;
    end_record(run, false);
    run->record.name = name;
    if (context->file_is_fresh)
        context->file = context->inlined_file;
    else if (context->file != GRAPH_NO_NAME)
        context->inlined_file = context->file;
    context->next_object = context->next_file = NO_ID;
    context->expected = EXPECT_COST;
}

// The record must be open. A cost that the total has no room for is noted as an overflow.
static inline void add_self_cost(struct callgrind_run *run, uint64_t line, uint64_t cost)
{
    if (!add_checked(&run->graph.total, cost)) {
        callgrind_damage_note(&run->damage, &run->damage.overflows, 0);
        return;
    }
    struct graph_node *node = &run->graph.nodes.at[run->record.node];
    node->self += cost;
    node->has_cost_line = true;
    if (node->line == 0 && run->context.inlined_file == node->file)
        node->line = graph_line(line);
    run->record.self += cost;
    if (run->graph.lines == GRAPH_ALL_LINES && cost)
        call_graph_add_line_cost(&run->graph,
                                 (struct line_cost){run->record.node, run->context.inlined_file,
                                                    graph_line(line), .cost = cost});
}

// The first three numbers say who is called. Returns that node.
static inline uint32_t add_call(struct callgrind_run *run, uint32_t object, uint32_t file,
                                uint32_t name, uint64_t line, uint64_t cost)
{
    uint32_t callee = call_graph_node(&run->graph, object, file, name, run->part.thread);
    run->context.next_object = run->context.next_file = run->context.callee_object =
        run->context.callee_file = NO_ID;
    struct graph_call call = {run->record.node,        callee,
                              graph_line(line),        run->context.inlined_file,
                              run->context.call_count, cost};
    if (run->graph.exact)
        VEC_PUSH(run->record.calls, call);
    else
        call_graph_add_call(&run->graph, call, run->record.first);
    return callee;
}

#endif
