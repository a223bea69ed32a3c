// The call tree of a program whose coroutines take turns. Their records are interleaved, so one
// that was running at a switch does not own the last records before it:
//
//     read 10                   first coroutine
//     read 70                   second
//     job, calls read for 10    first
//     job, calls read for 70    second
//
// Such a record is logged without its calls, which wait here. At the end each takes, of the earlier
// records of its name that are still unclaimed, the one whose cost is nearest to its own. Nearest,
// since a call's cost and its record's are rounded apart. Two that cost the same may be swapped.
#ifndef GRAPH_REJOIN_H
#define GRAPH_REJOIN_H

#include "graph/invocations.h"

struct rejoin_call {
    struct graph_call call;
    uint32_t owner; // its record's index among the unclaimed
};

// It starts zeroed.
struct rejoin {
    size_t waiting; // the unclaimed records up to the last that waits, which none may claim yet
    VEC(struct rejoin_call) calls;
};

// As invocations_add, for a record that was running at a switch, or is one.
void rejoin_add(struct rejoin *rejoin, struct call_graph *graph, uint32_t node, uint64_t self,
                const struct graph_call *calls, size_t count);

// Adds the waiting calls to the graph and, if it is still exact, to its tree. Returns how many of
// them it left out of both, for want of a record. Leaves `rejoin` zeroed.
size_t rejoin_finish(struct rejoin *rejoin, struct call_graph *graph);

#endif
