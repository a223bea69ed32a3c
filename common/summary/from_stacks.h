// From stacks to a summary.
#ifndef SUMMARY_FROM_STACKS_H
#define SUMMARY_FROM_STACKS_H

#include "stacks/tree.h"
#include "summary/summary.h"

// Fills a summary that has no run yet. A function is as frames_functions has it, so its lines
// merge; they stay apart in its links to callees. `by_line`, a line is named after the first
// function that is met there. Recursion counts once, for a link as for a function, so every
// cost is exact. Proxies are not looked through. Fails as stack_tree_check_weight does.
bool summarize_stacks(const struct stack_tree *tree, struct summary *summary);

#endif
