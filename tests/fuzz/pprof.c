#include "harness.h"

#include "format/pprof/read.h"

// The total, or 0 if the input is refused.
static uint64_t read_profile(struct span input, bool detailed)
{
    struct stack_tree tree = stack_tree_make();
    struct pprof_reader reader = {&tree, input.size % 3 ? NULL : "space", detailed, detailed};
    uint64_t total = check_read(input, pprof_read, &reader) ? tree.total : 0;
    check_collapsed_output(&tree);
    buf_free(&reader.type);
    stack_tree_free(&tree);
    return total;
}

// Threads and lines change no total. Only with threads is a damaged label read, and refused.
void fuzz(struct span input)
{
    uint64_t plain = read_profile(input, false), detailed = read_profile(input, true);
    CHECK(plain == detailed || detailed == 0);
}
