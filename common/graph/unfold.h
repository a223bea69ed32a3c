// From a call graph to stacks.
#ifndef GRAPH_UNFOLD_H
#define GRAPH_UNFOLD_H

#include "graph/estimate.h"

struct unfolding {
    struct stack_tree *tree;
    bool threads;    // begin each stack with a frame for its thread
    bool files;      // end each frame with its file and line
    uint64_t budget; // bytes of text that estimates aim under

    struct guesswork guesswork; // so far
};

// Adds the stacks of `graph` to the tree of `unfolding`, a struct unfolding. They are exact if the
// graph is; otherwise see estimate.h. Fails, blaming `place`, past the tree's limits.
bool unfold_graph(const struct call_graph *graph, struct place place, void *unfolding);

// Notes that the stacks are guesses, if much of their cost is.
void unfold_finish(const struct unfolding *unfolding);

#endif
