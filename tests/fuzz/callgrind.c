#include "harness.h"

#include "format/callgrind/read.h"

static bool check_graph(void *unused, struct call_graph *graph, struct place place)
{
    (void)place;
    (void)unused;
    // The small budget brings sampling and cutting into play.
    check_unfolding(graph, 30000);
    check_unfolding(graph, 200);
    check_summary(graph);
    return true;
}

void fuzz(struct span input)
{
    const char *event = input.size % 4 ? NULL : "d";
    check_read(input, check_read_graphs, &(struct callgrind_options){event, check_graph});
    // What else is read changes no total.
    struct read_options plain = {event, .budget = 3000}, full = plain;
    full.all_events = full.calls = full.threads = full.lines = true;
    uint64_t total = check_read_total(input, &callgrind_format, full);
    CHECK(total == 0 || total == check_read_total(input, &callgrind_format, plain));
    if (total && !event)
        check_lines(input, &callgrind_format);
}
