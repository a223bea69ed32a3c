// Rewrites that keep the total, and say nothing. Node ids may change.
#ifndef STACKS_TRANSFORM_SHAPE_H
#define STACKS_TRANSFORM_SHAPE_H

#include "stacks/tree.h"

// Gives each frame the label that `relabel` makes of its own, which has a NUL after it. That must
// add no frame to the tree. Says whether any stack changed.
bool stack_shape_rename(struct stack_tree *tree, text_rewriter *relabel, void *context);

// Gives the frames of each function, as frames_functions has them, one label.
void stack_shape_merge_lines(struct stack_tree *tree);

// Shortens the stacks of more than `most` frames, which is at least 3, to both their ends with
// "[...]" between. A thread does not count. Returns how many they were.
uint64_t stack_shape_shorten(struct stack_tree *tree, uint64_t most, enum stack_threads threads);

struct stack_folding {
    uint32_t frames; // that were folded
    uint64_t self;   // their weight
};

// Leaves at most `most` distinct frames besides threads, by folding the lightest into "[other]".
struct stack_folding stack_shape_fold(struct stack_tree *tree, uint32_t most,
                                      enum stack_threads threads);

#endif
