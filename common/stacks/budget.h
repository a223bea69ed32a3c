// Bounds the size of a tree's collapsed text. Every frame keeps its self cost, and no pair of
// adjacent frames is invented.
#ifndef STACKS_BUDGET_H
#define STACKS_BUDGET_H

#include "stacks/tree.h"

// Users give a budget in MB, which with this many decimals is bytes.
enum { STACK_BUDGET_DECIMALS = 6 };

// Does nothing if the text fits `budget` bytes, of which others have `taken` some. Otherwise light
// stacks that end in the same frame share one stack, and if that is not enough, the lightest lose
// their outer frames. Notes what it did. The text stays over budget only if a few frames for each
// function already exceed it.
void stack_budget_apply(struct stack_tree *tree, uint64_t budget, uint64_t taken);

#endif
