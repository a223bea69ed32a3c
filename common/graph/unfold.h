// From a call graph to stacks.
#ifndef GRAPH_UNFOLD_H
#define GRAPH_UNFOLD_H

#include "graph/estimate.h"

#define UNFOLD_USUAL_BUDGET 100000000

// A graph that waits for its share of the budget.
struct unfolding_graph {
    struct call_graph graph;
    struct stack_target target;
};

struct unfold_options {
    bool further;    // the costs go to the tree's further event of their name, and not to its first
    bool threads;    // give each thread a root
    bool lines;      // give frames their positions, as positions.h says
    bool calls;      // count them, where the graph is exact
    bool names_only; // leave out the files and objects of functions
    uint64_t budget; // bytes of text that the estimates, together, aim under
};

// It starts as {tree, options}.
struct unfolding {
    struct stack_tree *tree;
    struct unfold_options options;

    uint64_t runs;
    double total; // of those
    VEC(struct unfolding_graph) waiting;
    size_t waiting_size;        // their nodes and calls
    struct guesswork guesswork; // so far
};

// Adds the stacks of `graph` to the tree of `unfolding`, with its headers. They are exact if the
// graph is. Otherwise see estimate.h; they may then wait for unfold_finish. Fails, blaming `place`,
// past the tree's limits.
bool unfold_graph(struct unfolding *unfolding, const struct call_graph *graph, struct place place);

// Adds the stacks that wait. If any are guesses the tree gets that caveat, and if much of their
// cost is, the user gets a note. Fails past the tree's limits.
bool unfold_finish(struct unfolding *unfolding);

// Frees the graphs that wait, where reading has failed.
void unfold_free(struct unfolding *unfolding);

#endif
