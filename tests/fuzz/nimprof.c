#include "harness.h"

#include "format/nimprof/read.h"

// The total, or 0 if the input is refused.
static uint64_t read_results(struct span input, bool modules)
{
    struct stack_tree tree = stack_tree_make();
    bool ok = check_read(input, nimprof_read, &(struct nimprof_reader){&tree, modules});
    uint64_t total = ok ? tree.total : 0;
    check_collapsed_output(&tree);
    stack_tree_free(&tree);
    return total;
}

// How frames are written changes no total.
void fuzz(struct span input)
{
    CHECK(read_results(input, false) == read_results(input, true));
}
