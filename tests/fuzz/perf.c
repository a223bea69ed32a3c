#include "harness.h"

#include "format/perf/read.h"

// The total, or 0 if the input is refused.
static uint64_t read_script(struct span input, struct perf_options options)
{
    struct stack_tree tree = stack_tree_make();
    struct perf_samples samples = perf_samples_make(&tree, options);
    bool ok = check_read(input, perf_read, &samples) && perf_samples_finish(&samples);
    uint64_t total = ok ? tree.total : 0;
    check_collapsed_output(&tree);
    perf_samples_free(&samples);
    stack_tree_free(&tree);
    return total;
}

// How frames are written changes no total.
void fuzz(struct span input)
{
    const char *event = input.size % 3 ? NULL : "cycles";
    enum perf_weight weight = (enum perf_weight)(input.size % 2);
    CHECK(read_script(input, (struct perf_options){event, weight}) ==
          read_script(input, (struct perf_options){event, weight, true, true, true}));
}
