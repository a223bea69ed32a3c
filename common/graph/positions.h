// Gives the frames of a call graph their positions: a caller the line of its call, and a leaf the
// line that has the cost.
#ifndef GRAPH_POSITIONS_H
#define GRAPH_POSITIONS_H

#include "graph/call_graph.h"
#include "stacks/frame.h"

// A part of a node's self cost, and the frame that has its line.
struct line_share {
    uint32_t node, frame;
    uint64_t cost;
};

// Those of a node's shares that are not used up, the largest first.
struct node_shares {
    size_t first, end;
    uint64_t cost;
};

struct positions {
    uint32_t *call_frames;        // by call, the frame that its caller has while it lasts
    VEC(struct line_share) taken; // by the last call of either function below

    VEC(struct line_share) shares;
    struct node_shares *of_nodes;
    size_t unread; // of an exact graph's line costs, which are read from the last
};

// `frames` are by node, and in `table`. The result does not borrow the graph, and is for
// positions_free to free.
struct positions *positions_make(const struct call_graph *graph, struct frames *table,
                                 const uint32_t *frames);

// Divides a part of a node's self cost among its lines. Once all of that cost has been taken, each
// line has had exactly its own. Until then, those whose share is at least `grain` get it, and the
// lightest get the rest.
void positions_take(struct positions *positions, uint32_t node, uint64_t cost, uint64_t grain);

// The same for an invocation of an exact graph. Call it for each, in the order of a replay.
void positions_take_invocation(struct positions *positions, const struct call_graph *graph,
                               uint32_t node, const struct invocation *invocation);

// Takes NULL too.
void positions_free(struct positions *positions);

#endif
