#include "harness.h"

#include "format/perf/calls.h"
#include "format/perf/layout.h"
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

static void check_layout(struct span input)
{
    struct perf_layout layout = {0};
    for (bool lacks_tids = input.size % 2; input.size;) {
        struct span line = span_split(&input, '\n');
        struct perf_header a = perf_layout_parse(&layout, line, lacks_tids),
                           b = perf_header_parse(line, lacks_tids);
        CHECK(span_equal(a.command, b.command) && span_equal(a.tid, b.tid) &&
              span_equal(a.period, b.period) && span_equal(a.event, b.event) &&
              span_equal(a.frame, b.frame) && span_equal(a.record, b.record) &&
              span_equal(a.cookie, b.cookie) && a.is_sure == b.is_sure && a.has_time == b.has_time);
    }
    buf_free(&layout.start);
}

// How frames are written changes no total.
void fuzz(struct span input)
{
    check_calls(input);
    check_layout(input);
    const char *event = input.size % 3 ? NULL : "cycles";
    struct read_options plain = {event, .by_samples = input.size % 2}, full = plain;
    full.threads = full.lines = full.marked = true;
    CHECK(check_read_total(input, &perf_format, plain) ==
          check_read_total(input, &perf_format, full));
}
