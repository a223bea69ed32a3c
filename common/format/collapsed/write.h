// Writes collapsed stacks, as profpipe-collapsed(5) defines them.
#ifndef FORMAT_COLLAPSED_WRITE_H
#define FORMAT_COLLAPSED_WRITE_H

#include "base/output.h"
#include "stacks/tree.h"

struct collapsed_options {
    uint64_t budget; // bytes to stay under, as stacks/budget.h says; 0 for no bound
};

// Writes the stacks, sorted, after escaping their labels and fitting them to the budget in place.
// Fails as stack_tree_check_weight does.
bool collapsed_write(struct stack_tree *tree, const struct collapsed_options *options,
                     struct output *out);

#endif
