// The cycles of a call graph: its strongly connected components.
#ifndef GRAPH_CYCLES_H
#define GRAPH_CYCLES_H

#include "graph/call_graph.h"

struct cycles {
    uint32_t *component; // by node
    uint32_t *size;      // by component; above 1 for a cycle through several nodes
};

// For cycles_free to free.
struct cycles cycles_find(const struct call_graph *graph);

// Whether the node is in a cycle with others.
static inline bool cycles_include(const struct cycles *cycles, uint32_t node)
{
    return cycles->size[cycles->component[node]] > 1;
}

void cycles_free(struct cycles *cycles);

#endif
