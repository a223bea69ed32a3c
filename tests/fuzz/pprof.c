#include "harness.h"

#include "format/pprof/read.h"

// What else is read changes no total, but its damage may get the profile refused. And where
// lines part a stack, a negative part is left out and no longer subtracted.
void fuzz(struct span input)
{
    struct read_options plain = {input.size % 3 ? NULL : "space"}, full = plain;
    full.threads = full.lines = true;
    full.all_events = input.size % 2;
    uint64_t total = check_read_total(input, &pprof_format, plain);
    struct stack_tree tree = stack_tree_make();
    if (check_read_tree(input, &pprof_format, full, &tree))
        CHECK(stack_tree_total(&tree) == total || tree.caveats.has[CAVEAT_INCOMPLETE]);
    check_collapsed_output(&tree);
    stack_tree_free(&tree);
}
