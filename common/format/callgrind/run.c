#include "format/callgrind/run.h"

static enum graph_lines lines_of(struct callgrind_origin origin, bool wanted)
{
    if (!wanted || (origin.creator == CREATOR_RECORDER && !origin.has_lines))
        return GRAPH_NO_LINES;
    return origin.creator == CREATOR_XDEBUG ? GRAPH_FIRST_LINES : GRAPH_ALL_LINES;
}

void callgrind_run_open(struct callgrind_run *run, struct callgrind_origin origin, bool wants_lines)
{
    run->open = true;
    run->origin = origin;
    run->graph = call_graph_make();
    run->graph.lacks_calls = origin.creator == CREATOR_XTREE;
    run->graph.exact = origin.creator == CREATOR_XDEBUG || origin.creator == CREATOR_XTREE ||
                       origin.creator == CREATOR_RECORDER;
    run->graph.lines = lines_of(origin, wants_lines);
    run->graph.is_native = origin.creator == CREATOR_VALGRIND ||
                           origin.creator == CREATOR_CACHEGRIND ||
                           origin.creator == CREATOR_XTREE || origin.creator == CREATOR_RECORDER;
    run->graph.pid = origin.pid;
    php_reserve_names(&run->graph);
    run->part = (struct callgrind_part){.positions = 1, .thread = 1};
    run->context = (struct callgrind_context){.next_object = NO_ID,
                                              .next_file = NO_ID,
                                              .callee_object = NO_ID,
                                              .callee_file = NO_ID,
                                              .callee_name = NO_ID};
    run->record.name = callgrind_unknown_name(&run->graph.names);
    run->record.node = NO_ID;
}

void callgrind_run_fork(struct callgrind_run *run)
{
    call_graph_clear(&run->graph);
    callgrind_aliases_restore(&run->files);
    callgrind_aliases_restore(&run->functions);
    run->part.has_summary = run->part.ended = run->part.closed = false;
    run->damage = (struct callgrind_damage){run->damage.line_number};
    run->forks.later = run->forks.repeating = true;
    run->forks.last.size = 0;
}

void callgrind_run_close(struct callgrind_run *run)
{
    call_graph_free(&run->graph);
    callgrind_aliases_free(&run->objects);
    callgrind_aliases_free(&run->files);
    callgrind_aliases_free(&run->functions);
    free(run->record.calls.at);
    free(run->fibers.calls.at);
    intern_free(&run->forks.lines);
    buf_free(&run->forks.last);
    xtree_free(&run->xtree);
    buf_free(&run->events);
    buf_free(&run->events_without_choice);
    *run = (struct callgrind_run){.damage.line_number = run->damage.line_number};
}
