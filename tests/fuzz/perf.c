#include "harness.h"

#include "format/perf/calls.h"
#include "format/perf/read.h"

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
    struct read_options plain = {event, .by_samples = input.size % 2}, full = plain;
    full.threads = full.lines = full.marked = true;
    CHECK(check_read_total(input, &perf_format, plain) ==
          check_read_total(input, &perf_format, full));
}
