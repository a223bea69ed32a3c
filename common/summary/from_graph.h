// From a call graph to a summary.
#ifndef SUMMARY_FROM_GRAPH_H
#define SUMMARY_FROM_GRAPH_H

#include "summary/summary.h"

// Adds a run to `summary`, a struct summary. Inclusive costs are exact if the graph is, or marks
// its recursive calls, or has no cycles; otherwise a function in a cycle gets at most the cost of
// that cycle. Proxies need an exact graph, or give a warning. Fails as summary_add_run does.
bool summarize_graph(const struct call_graph *graph, struct place place, void *summary);

#endif
