// Writes the tree form, which holds all of a profile.
#ifndef FORMAT_TREE_WRITE_H
#define FORMAT_TREE_WRITE_H

#include "base/io/output.h"
#include "stacks/tree.h"

// If the text would pass `budget` bytes, and that is not 0, the tree loses its threads, lines,
// calls and further events, and is sampled in place. Fails as stack_tree_check_weight does.
bool tree_write(struct stack_tree *tree, uint64_t budget, struct output *out);

#endif
