// Bounds the size of a tree's collapsed text. The total is kept, and no pair of adjacent frames is
// invented.
#ifndef STACKS_TRANSFORM_BUDGET_H
#define STACKS_TRANSFORM_BUDGET_H

#include "stacks/tree.h"

// Users give a budget in MB, which with this many decimals is bytes.
enum { STACK_BUDGET_DECIMALS = 6 };

// Does nothing if the text fits `budget` bytes, of which others have `taken` some. Otherwise the
// stacks are sampled as sample.h says, and the lightest lose their outer frames. Every frame keeps
// its self cost, unless even a line for each is too much: the lightest are then "[other]". The text
// always fits, given room for that one line. Notes what it did.
void stack_budget_apply(struct stack_tree *tree, enum stack_threads threads, uint64_t budget,
                        uint64_t taken);

#endif
