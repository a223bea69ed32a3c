// Stacks for a call graph that does not fix them.
#ifndef GRAPH_ESTIMATE_H
#define GRAPH_ESTIMATE_H

#include "graph/climb.h"

// How much cost the graphs so far have left open.
struct guesswork {
    uint64_t in_cycles; // of the stacks that pass a cycle
    double in_doubt;    // as callers_doubt says
    bool any;           // false only if the graphs are trees
};

// Carries each node's self cost up to a root, sharing it among callers by the cost of their calls.
// So self costs are exact, and adjacent frames are real calls. The work and the detail grow with
// `budget`, in bytes of text. Adds to `guesswork`. Fails past the tree's limits.
bool estimate_stacks(const struct call_graph *graph, const struct stack_target *target,
                     uint64_t budget, struct guesswork *guesswork);

#endif
