// Stacks for a call graph that does not fix them.
#ifndef GRAPH_ESTIMATE_H
#define GRAPH_ESTIMATE_H

#include "graph/climb.h"

// Carries each node's self cost up to a root, sharing it among callers by the cost of their calls.
// So self costs are exact, and adjacent frames are real calls. The work and the detail grow with
// `budget`, in bytes of text. Adds the cost that passed a cycle to `*cost_in_cycles`. Fails past
// the tree's limits.
bool estimate_stacks(const struct call_graph *graph, const struct planting *planting,
                     uint64_t budget, uint64_t *cost_in_cycles);

#endif
