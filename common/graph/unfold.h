// From a call graph to stacks.
#ifndef GRAPH_UNFOLD_H
#define GRAPH_UNFOLD_H

#include "graph/estimate.h"

// A graph that waits for its share of the budget.
struct unfolding_graph {
    struct call_graph graph;
    struct stack_target target;
};

// The caller sets the first six fields and zeroes the rest.
struct unfolding {
    struct stack_tree *tree;
    bool threads;    // begin each stack with a frame for its thread
    bool processes;  // or for its process; with both, one frame names both
    bool files;      // end each frame with its file and line
    bool lines;      // end each calling frame with the position of its call
    uint64_t budget; // bytes of text that the estimates, together, aim under

    uint64_t runs;
    bool found_lines;
    double total; // of those
    VEC(struct unfolding_graph) waiting;
    size_t waiting_size;        // their nodes and calls
    struct guesswork guesswork; // so far
};

// Adds the stacks of `graph` to the tree of `unfolding`, a struct unfolding. They are exact if the
// graph is. Otherwise see estimate.h; they may then wait for unfold_finish. Fails, blaming `place`,
// past the tree's limits.
bool unfold_graph(const struct call_graph *graph, struct place place, void *unfolding);

// Adds the stacks that wait, and notes that they are guesses if much of their cost is. Fails past
// the tree's limits.
bool unfold_finish(struct unfolding *unfolding);

// Frees the graphs that wait, where reading has failed.
void unfold_free(struct unfolding *unfolding);

#endif
