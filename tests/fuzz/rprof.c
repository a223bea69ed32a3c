#include "harness.h"

#include "format/rprof/read.h"

static bool read_strictly(struct input *in, void *reader)
{
    diag_setup("test", true, true);
    return rprof_read(in, reader);
}

// The total, or 0 if the input is refused or gets a warning.
static uint64_t read_profile(struct span input, enum rprof_weight weight, bool detailed)
{
    struct stack_tree tree = stack_tree_make();
    struct rprof_reader reader = {&tree, weight, detailed, detailed};
    uint64_t total = check_read(input, read_strictly, &reader) ? tree.total : 0;
    check_collapsed_output(&tree);
    stack_tree_free(&tree);
    return total;
}

// The options change no total in silence. They can change what is left out with a warning: a
// doubtful sample counts if another has its stack, and fewer do once lines tell them apart.
void fuzz(struct span input)
{
    enum rprof_weight weight = (enum rprof_weight)(input.size % 4);
    uint64_t plain = read_profile(input, weight, false);
    uint64_t detailed = read_profile(input, weight, true);
    CHECK(plain == detailed || plain == 0 || detailed == 0);
}
