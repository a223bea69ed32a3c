// Reads collapsed stacks, as profpipe-collapsed(5) defines them.
#ifndef FORMAT_COLLAPSED_READ_H
#define FORMAT_COLLAPSED_READ_H

#include "base/input.h"
#include "stacks/tree.h"

// Adds the stacks of `in` to `tree`, a struct stack_tree. Bad lines give a warning. Fails on
// another format, on input without a stack, and past a limit.
bool collapsed_read(struct input *in, void *tree);

#endif
