// The body that --xtree-leak and --xtree-memory write. It is no call graph, but a list of stacks.
// Each is a chain of records from its root on, of which only the last has a self cost:
//
//     fl=(1) shop.c
//     fn=(1) main
//     20
//     cfi=(1)
//     cfn=(2) buy
//     calls=0 9
//     20 640 10
//     fl=(1)
//     fn=(2)
//     9 640 10
#ifndef FORMAT_CALLGRIND_XTREE_H
#define FORMAT_CALLGRIND_XTREE_H

#include "graph/call_graph.h"

// Its file and name are ids in the graph's `names`.
struct xtree_frame {
    uint32_t file, name, line;
};

// It starts zeroed.
struct xtree {
    VEC(struct xtree_frame) stack; // from the root
    bool goes_on;                  // a call has followed the last frame
    struct id_table files;         // by node, that of all its frames; GRAPH_NO_NAME if they differ
    uint64_t truncated;            // the cost of the stacks that seem cut off
};

// Takes a record's line of self cost. One that has a cost ends a stack, which is logged as
// invocations of the exact graph. False, in silence, if the total has no room for that.
bool xtree_add_frame(struct xtree *xtree, struct call_graph *graph, struct xtree_frame frame,
                     uint64_t cost);

// Gives the nodes their files, after the last stack. Where no stack had a cost, it adds one of
// none, since a graph must have a node.
void xtree_finish(struct xtree *xtree, struct call_graph *graph);

void xtree_free(struct xtree *xtree);

#endif
