#include "harness.h"

#include "format/perf/calls.h"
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

// What is remembered of earlier lines changes the meaning of none.
static void check_calls(struct span input)
{
    struct frames frames = {0};
    struct perf_calls used = {&frames, true};
    while (input.size) {
        struct span line = span_split(&input, '\n');
        struct perf_calls fresh = {&frames, true};
        struct perf_call a = perf_calls_find(&used, line), b = perf_calls_find(&fresh, line);
        CHECK(a.frame == b.frame && a.root == b.root &&
              memcmp(&a.form, &b.form, sizeof a.form) == 0);
        perf_calls_free(&fresh);
    }
    perf_calls_free(&used);
    frames_free(&frames);
}

// How frames are written changes no total.
void fuzz(struct span input)
{
    check_calls(input);
    const char *event = input.size % 3 ? NULL : "cycles";
    enum perf_weight weight = (enum perf_weight)(input.size % 2);
    CHECK(read_script(input, (struct perf_options){event, weight}) ==
          read_script(input, (struct perf_options){event, weight, true, true, true}));
}
