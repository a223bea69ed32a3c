// Writes collapsed stacks, as profpipe-collapsed(5) defines them.
#ifndef FORMAT_COLLAPSED_WRITE_H
#define FORMAT_COLLAPSED_WRITE_H

#include "base/io/output.h"
#include "stacks/transform/budget.h"
#include "stacks/transform/labels.h"

struct collapsed_options {
    bool no_header;
    uint64_t budget; // bytes to stay under, as stacks/transform/budget.h says; 0 for no bound
    struct label_options labels;
};

// The rows of a command's options that set `no_header`.
#define COLLAPSED_HEADER_OPTIONS(options)                                                          \
    {'H', "header", NULL, NULL, .negated_flag = &(options).no_header},                             \
    {                                                                                              \
        0, "no-header", NULL, NULL, .flag = &(options).no_header                                   \
    }

// The row that sets `budget`. `usual` says what the command's default is.
#define COLLAPSED_BUDGET_OPTION(options, usual)                                                    \
    {                                                                                              \
        'b', "budget", "MB", "sample stacks to fit this size (default: " usual ")",                \
            .number = &(options).budget, .least = 1, .most = 100000,                               \
            .decimals = STACK_BUDGET_DECIMALS                                                      \
    }

// Writes the stacks of the first event, sorted, after making their labels and fitting them to the
// budget in place. Fails as stack_tree_check_weight does.
bool collapsed_write(struct stack_tree *tree, const struct collapsed_options *options,
                     struct output *out);

// Writes a differential tree as lines of "stack OLD NEW". Options have no budget here, so a note
// says if the text is very large.
void collapsed_write_differential(struct stack_tree *tree, const struct collapsed_options *options,
                                  struct output *out);

#endif
