#include "harness.h"

#include "format/collapsed/read.h"

void fuzz(struct span input)
{
    struct stack_tree tree = stack_tree_make();
    struct read_options options = {.counts = (enum read_counts)(READ_COUNTS_AUTO + input.size % 3)};
    if (check_read_tree(input, &collapsed_format, options, &tree) && stack_tree_total(&tree))
        check_flame(&tree, input.size);
    stack_tree_free(&tree);
    if (check_read_total(input, &collapsed_format, (struct read_options){0}))
        check_writers(input, &collapsed_format);
}
