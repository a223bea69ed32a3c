// A call graph seen from below: for each node, who pays for its cost, and one good way to a root.
#ifndef GRAPH_CALLERS_H
#define GRAPH_CALLERS_H

#include "graph/call_graph.h"

// The caller of a root. A node is a root for as much as its own and outgoing costs exceed its
// incoming cost.
#define CALLER_NONE NO_ID

struct caller {
    uint32_t node;
    uint32_t call; // in the graph, the first that this stands for
    double cost;
    double cost_so_far; // with that of the callers listed before it
};

struct callee {
    // Its callers are all[first] up to all[end], the costliest first. Calls from a node to itself,
    // and calls without cost, are left out.
    uint32_t first, end;
    double incoming;
    // The index in `all` of its caller on a likely and short path to a root, and the bytes of that
    // path. NO_ID if there is none. These paths have no cycles.
    uint32_t likeliest;
    double likeliest_bytes;
};

struct callers {
    struct callee *of; // by node
    struct caller *all;
    uint32_t count;
};

// `bytes` holds the length of each node's frame. A path may be `spare_bytes` longer for being e
// times as likely. `by_call`, a node is listed once for each line that it calls from. For
// callers_free to free.
struct callers callers_find(const struct call_graph *graph, const uint32_t *bytes,
                            double spare_bytes, bool by_call);

// The next node on the likeliest path, or CALLER_NONE.
static inline uint32_t callers_likeliest(const struct callers *callers, uint32_t node)
{
    uint32_t index = callers->of[node].likeliest;
    return index == NO_ID ? CALLER_NONE : callers->all[index].node;
}

// One of the node's callers from index `first` on. As `fraction` runs from 0 to 1, each comes up in
// proportion to its cost.
uint32_t callers_at_fraction(const struct callers *callers, uint32_t node, uint32_t first,
                             double fraction);

// A function with several callers, which spends in several ways, leaves open which caller paid for
// what. Returns the most cost that can be put under the wrong caller so, summed over all functions.
double callers_doubt(const struct callers *callers, const struct call_graph *graph);

void callers_free(struct callers *callers);

#endif
