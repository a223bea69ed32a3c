// Writes collapsed stacks, as profpipe-collapsed(5) defines them.
#ifndef FORMAT_COLLAPSED_WRITE_H
#define FORMAT_COLLAPSED_WRITE_H

#include "base/io/output.h"
#include "stacks/transform/budget.h"

struct collapsed_options {
    bool header;     // begin with the unit, if the tree has one
    uint64_t budget; // bytes to stay under, as stacks/transform/budget.h says; 0 for no bound
    enum stack_threads threads; // the first frames that the budget keeps on every stack
};

// The row of a command's options that sets `header`.
#define COLLAPSED_HEADER_OPTION(options)                                                           \
    {                                                                                              \
        'H', "header", NULL, "begin with the unit, for the tools that follow",                     \
            .flag = &(options).header                                                              \
    }

// The row that sets `budget`. `usual` says what the command's default is.
#define COLLAPSED_BUDGET_OPTION(options, usual)                                                    \
    {                                                                                              \
        'b', "budget", "MB", "sample the stacks to stay under MB (default: " usual ")",            \
            .number = &(options).budget, .least = 1, .most = 100000,                               \
            .decimals = STACK_BUDGET_DECIMALS                                                      \
    }

// Writes the stacks, sorted, after escaping their labels and fitting them to the budget in place.
// Fails as stack_tree_check_weight does.
bool collapsed_write(struct stack_tree *tree, const struct collapsed_options *options,
                     struct output *out);

// Writes each stack of either tree with its weights in both, of which the second is scaled. The
// trees have one unit and as many decimals. Both are changed, and only fit to be freed.
void collapsed_write_differential(struct stack_tree trees[2], struct scaler scaler, bool header,
                                  struct output *out);

#endif
