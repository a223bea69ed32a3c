// From a call graph to a summary.
#ifndef SUMMARY_FROM_GRAPH_H
#define SUMMARY_FROM_GRAPH_H

#include "summary/summary.h"

// What a file says of a function, besides its calls.
struct graph_stated {
    uint64_t inclusive, calls;
};

// Adds a run to the summary. Inclusive costs are exact if the graph is, or marks
// its recursive calls, or has no cycles; otherwise a function in a cycle gets at most the cost of
// that cycle. Proxies need an exact graph, or give a warning. `stated` is by function, or NULL.
// Fails as summary_add_run does.
bool summarize_graph(struct summary *summary, const struct call_graph *graph,
                     const struct graph_stated *stated, struct place place);

#endif
