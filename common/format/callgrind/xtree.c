#include "format/callgrind/xtree.h"

#include "format/backtrace.h"
#include "graph/invocations.h"

enum { THREAD = 1 };

// Those of --xtree-memory are curB, totB and so on. Only they leave the allocator's frame out.
static bool is_of_leaks(const struct call_graph *graph)
{
    struct span event = buf_span(&graph->event);
    return !span_starts(event, "cur") && !span_starts(event, "tot");
}

static bool is_cut(const struct xtree *xtree, const struct call_graph *graph)
{
    if (xtree->stack.count < BACKTRACE_USUAL_CALLS)
        return false;
    for (size_t i = 0; i < xtree->stack.count; i++)
        if (root_sign_of(call_graph_name(graph, xtree->stack.at[i].name), span_of("")) ==
            ROOT_ALWAYS)
            return false;
    return true;
}

// Callgrind's spelling is the one that the other modules know.
static uint32_t respell(struct call_graph *graph, uint32_t name, const char *unknown)
{
    return span_ends(call_graph_name(graph, name), unknown)
               ? intern_add(&graph->names, span_of("???"))
               : name;
}

// A frame has the file of its line, which for inlined code is not its function's. So functions are
// told apart by their names alone.
static uint32_t node_of(struct xtree *xtree, struct call_graph *graph, struct xtree_frame frame)
{
    uint32_t node = call_graph_node(graph, GRAPH_NO_NAME, GRAPH_NO_NAME, frame.name, THREAD);
    uint32_t file = id_table_get(&xtree->files, node);
    id_table_set(&xtree->files, node,
                 file == NO_ID || file == frame.file ? frame.file : GRAPH_NO_NAME);
    graph->nodes.at[node].recorded = graph->nodes.at[node].has_cost_line = true;
    return node;
}

// Returns the frame's node. `callee` is NO_ID for the innermost, which has the cost itself.
static uint32_t log_frame(struct xtree *xtree, struct call_graph *graph, struct xtree_frame frame,
                          uint32_t callee, uint64_t cost)
{
    frame.file = respell(graph, frame.file, "UnknownFile???");
    frame.name = respell(graph, frame.name, "UnknownFn???");
    uint32_t node = node_of(xtree, graph, frame);
    if (callee != NO_ID) {
        struct graph_call call = {node, callee, frame.line, frame.file, 1, cost};
        invocations_add(graph, node, 0, &call, 1);
        return node;
    }
    graph->nodes.at[node].self += cost;
    if (graph->lines == GRAPH_ALL_LINES)
        call_graph_add_line_cost(graph,
                                 (struct line_cost){node, frame.file, frame.line, .cost = cost});
    invocations_add(graph, node, cost, NULL, 0);
    return node;
}

bool xtree_add_frame(struct xtree *xtree, struct call_graph *graph, struct xtree_frame frame,
                     uint64_t cost)
{
    if (!xtree->goes_on)
        xtree->stack.count = 0;
    xtree->goes_on = false;
    if (cost == 0 || xtree->stack.count == 0 || !is_of_leaks(graph))
        VEC_PUSH(xtree->stack, frame);
    if (cost == 0)
        return true;
    if (!add_checked(&graph->total, cost))
        return false;
    uint32_t callee = NO_ID;
    for (size_t i = xtree->stack.count; i-- > 0;)
        callee = log_frame(xtree, graph, xtree->stack.at[i], callee, cost);
    if (is_cut(xtree, graph)) {
        struct xtree_frame base = {.name = intern_add(&graph->names, span_of(FRAME_TRUNCATED))};
        log_frame(xtree, graph, base, callee, cost);
        xtree->truncated += cost;
    }
    xtree->stack.count = 0;
    return true;
}

void xtree_finish(struct xtree *xtree, struct call_graph *graph)
{
    if (graph->nodes.count == 0) {
        struct xtree_frame frame = {.name = intern_add(&graph->names, span_of(FRAME_UNKNOWN))};
        log_frame(xtree, graph, frame, NO_ID, 0);
    }
    for (size_t node = 0; node < xtree->files.count; node++)
        if (xtree->files.at[node] != NO_ID)
            graph->nodes.at[node].file = xtree->files.at[node];
}

void xtree_free(struct xtree *xtree)
{
    free(xtree->stack.at);
    free(xtree->files.at);
}
