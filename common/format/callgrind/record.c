#include "format/callgrind/record.h"

void log_unusual_record(struct callgrind_run *run, bool cut)
{
    struct call_graph *graph = &run->graph;
    const struct callgrind_record *record = &run->record;
    const struct graph_call *calls = record->calls.at;
    size_t count = record->calls.count, unclaimed = graph->unclaimed.count;
    if (php_is_switch(record->name) ||
        (run->fibers.waiting && count > unclaimed - run->fibers.waiting)) {
        rejoin_add(&run->fibers, graph, record->node, record->self, calls, count);
        return;
    }
    // The calls from before a fork are in an earlier process.
    if (run->forks.later && count > unclaimed &&
        invocations_add(graph, record->node, record->self, calls + count - unclaimed, unclaimed))
        return;
    for (size_t i = 0; i < count; i++)
        call_graph_add_call(graph, calls[i], false);
    graph->exact = cut && invocations_add(graph, record->node, record->self, NULL, 0);
    if (!graph->exact)
        callgrind_damage_note(&run->damage, &run->damage.disorder, 0);
}

bool open_any_record(struct callgrind_run *run, struct span line)
{
    if (run->record.name == PHP_FORK && run->origin.creator == CREATOR_XDEBUG) {
        php_note_fork(&run->forks, line);
        callgrind_aliases_keep(&run->files);
        callgrind_aliases_keep(&run->functions);
    }
    if (!run->forks.repeating)
        open_record(run);
    return !run->forks.repeating;
}
