// Writes collapsed stacks, as profpipe-collapsed(5) defines them.
#ifndef FORMAT_COLLAPSED_WRITE_H
#define FORMAT_COLLAPSED_WRITE_H

#include "base/output.h"
#include "stacks/tree.h"

// Writes a tree of whole weights, sorted. Fails as stack_tree_check_weight does.
bool collapsed_write(const struct stack_tree *tree, struct output *out);

#endif
