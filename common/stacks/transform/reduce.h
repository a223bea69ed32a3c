// Makes a tree small enough for a viewer. The heaviest nodes stay, each with its exact self cost
// and total. The calls that a node loses give way to one callee, FRAME_SAMPLED, which has their
// total and below it a sample of their stacks:
//
//     main;a 90                   main;a 90
//     main;b;f 3                  main;[sampled];b;f 5
//     main;c 2
//
// Without that sample, a function that is called from many places would lose most of its cost.
#ifndef STACKS_TRANSFORM_REDUCE_H
#define STACKS_TRANSFORM_REDUCE_H

#include "stacks/tree.h"

#define FRAME_SAMPLED "[sampled]"

struct stack_limit {
    const char *viewer; // for the note
    uint64_t most;      // nodes
    bool counts_stacks; // `most` is of the frames of all stacks instead, each stack written whole
    // The viewer adds up the nodes that differ only in their threads and lines. So that each such
    // sum is exact, those stay or go together.
    bool merges_by_function;
};

// Leaves a tree that fits as it is. Else node ids may change, a note says what was done, and the
// tree gets its caveat. The first event decides. Nodes with no value at or below them may remain,
// and do not count against the limit.
void stack_reduce(struct stack_tree *tree, struct stack_limit limit);

#endif
