#include "harness.h"

#include "format/rprof/read.h"

// The total, or 0 if the input is refused.
static uint64_t read_profile(struct span input, enum rprof_weight weight, bool detailed)
{
    struct stack_tree tree = stack_tree_make();
    struct rprof_reader reader = {&tree, weight, detailed, detailed};
    uint64_t total = check_read(input, rprof_read, &reader) ? tree.total : 0;
    check_collapsed_output(&tree);
    stack_tree_free(&tree);
    return total;
}

void fuzz(struct span input)
{
    enum rprof_weight weight = (enum rprof_weight)(input.size % 4);
    CHECK(read_profile(input, weight, false) == read_profile(input, weight, true));
}
