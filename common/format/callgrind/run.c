#include "format/callgrind/run.h"

void callgrind_run_open(struct callgrind_run *run, struct callgrind_origin origin)
{
    run->open = true;
    run->origin = origin;
    run->graph = call_graph_make();
    run->graph.exact = origin.creator == CREATOR_XDEBUG || origin.creator == CREATOR_RECORDER;
    run->part = (struct callgrind_part){.positions = 1, .thread = 1};
    run->context = (struct callgrind_context){.next_object = NO_ID,
                                              .next_file = NO_ID,
                                              .callee_object = NO_ID,
                                              .callee_file = NO_ID,
                                              .callee_name = NO_ID};
    run->record.node = NO_ID;
}

void callgrind_run_close(struct callgrind_run *run)
{
    call_graph_free(&run->graph);
    callgrind_aliases_free(&run->objects);
    callgrind_aliases_free(&run->files);
    callgrind_aliases_free(&run->functions);
    free(run->record.calls.at);
    buf_free(&run->events);
    buf_free(&run->events_without_choice);
    *run = (struct callgrind_run){.damage.line_number = run->damage.line_number};
}
