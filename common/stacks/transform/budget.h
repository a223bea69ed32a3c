// Bounds the size of a tree's collapsed text. The total is kept, and no pair of adjacent frames is
// invented.
#ifndef STACKS_TRANSFORM_BUDGET_H
#define STACKS_TRANSFORM_BUDGET_H

#include "stacks/tree.h"

// Users give a budget in MB, which with this many decimals is bytes.
enum { STACK_BUDGET_DECIMALS = 6 };

// Whether the text of all stacks takes at most this many bytes.
bool stack_budget_fits(const struct stack_tree *tree, uint64_t room);

// Makes the text fit `budget` bytes, of which others have `taken` some. To that end the
// stacks are sampled as sample.h says, and the lightest lose their outer frames. Every frame keeps
// its self cost, unless even a line for each is too much: the lightest are then "[other]". The text
// always fits, given room for that one line. Notes what it did, and gives the tree its caveat. Only
// the first event is kept. The tree has no threads' roots.
void stack_budget_apply(struct stack_tree *tree, uint64_t budget, uint64_t taken);

#endif
