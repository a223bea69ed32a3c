#include "harness.h"

#include "format/callgrind/read.h"

static bool check_graph(const struct call_graph *graph, struct place place, void *unused)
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
    struct callgrind_reader reader = {input.size % 4 ? NULL : "d", check_graph};
    check_read(input, callgrind_read, &reader);
    callgrind_reader_free(&reader);
}
