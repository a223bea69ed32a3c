// Rewrites that change which frame stands on which. They keep the total, and say nothing. Node ids
// change.
#ifndef STACKS_TRANSFORM_REORDER_H
#define STACKS_TRANSFORM_REORDER_H

#include "stacks/tree.h"

// A frame that is already in the stack cuts it back to there: a;b;c;b;d becomes a;b;d. A line
// that is not shown makes no other frame.
void stack_reorder_fold_recursion(struct stack_tree *tree);

// Puts the innermost frame of each stack first. The counts of calls are dropped.
void stack_reorder_invert(struct stack_tree *tree);

#endif
