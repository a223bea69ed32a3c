// Rewrites that take frames or stacks away, and say nothing. Node ids change. `marked` tells for
// each frame whether it is one of those meant.
#ifndef STACKS_TRANSFORM_TRIM_H
#define STACKS_TRANSFORM_TRIM_H

#include "stacks/tree.h"

// Stands for a stack of which no frame is left.
#define FRAME_HIDDEN "[hidden]"

enum stack_trim {
    STACK_KEEP,  // only the stacks with a marked frame
    STACK_DROP,  // only those without
    STACK_FROM,  // as STACK_KEEP, each from its outermost marked frame
    STACK_UNTIL, // all, each up to its outermost marked frame
};

// Leaves the stacks that `trim` says. The total shrinks by those that go, perhaps to 0.
void stack_trim(struct stack_tree *tree, enum stack_trim trim, const bool *marked);

struct stack_hiding {
    const bool *marked;
    const char *stand_in; // the label of a stack that has no other left; NULL for its leaf
    bool hands_up_lines;  // a hidden frame's position replaces that of its caller
};

// Takes the marked frames out. Their self cost goes to their callers.
void stack_trim_hide(struct stack_tree *tree, struct stack_hiding hiding);

// Takes out all frames but the marked ones and threads. Their self cost goes to the innermost
// marked frame, or else to "[hidden]".
void stack_trim_show(struct stack_tree *tree, const bool *marked);

// Folds each subtree that is lighter than `least` into its caller, or, if it has none, "[other]".
// A subtree is as views show it, in all threads and from all hidden lines together.
void stack_trim_prune(struct stack_tree *tree, uint64_t least);

#endif
