// Collapsed stacks, as profpipe-collapsed(5) defines them.
#ifndef FORMAT_COLLAPSED_COLLAPSED_H
#define FORMAT_COLLAPSED_COLLAPSED_H

#include "base/input.h"
#include "base/output.h"
#include "stacks/tree.h"

// Adds the stacks of `in` to `tree`, a struct stack_tree. Bad lines give a warning. Fails on
// another format, on input without a stack, and past a limit.
bool collapsed_read(struct input *in, void *tree);

// Writes a tree of whole weights, sorted. Fails as stack_tree_check_weight does.
bool collapsed_write(const struct stack_tree *tree, struct output *out);

#endif
