// From stacks to a summary.
#ifndef SUMMARY_FROM_STACKS_H
#define SUMMARY_FROM_STACKS_H

#include "stacks/tree.h"
#include "summary/summary.h"

// The function that a frame is summed under. Its spans live as long as the frames.
struct function summarize_frame(const struct frames *frames, uint32_t id);

// The id of a frame's line in a summary that is `by_line`. It is made if it is new.
uint32_t summarize_line(struct summary *summary, const struct frames *frames, uint32_t id);

// Adds a tree without threads' roots as the last run, with its caveats, and finishes the summary.
// The tree may be empty, and may have its unit changed. A function's lines merge; they stay apart
// in its links to callees. `by_line`, each line of each function stands for a function.
// Recursion counts once, so every cost is exact. Proxies are not looked through. Fails if nothing
// has any weight, and as summary_add_run does.
bool summarize_stacks(struct summary *summary, struct stack_tree *tree);

#endif
