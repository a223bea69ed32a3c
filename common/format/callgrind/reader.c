#include "format/callgrind/reader.h"

#include "base/limit.h"
#include "format/callgrind/event.h"
#include "format/callgrind/names.h"
#include "graph/callees.h"

static enum callees_evidence evidence_of(const struct callgrind_run *run)
{
    if (run->damage.cut_off)
        return CALLEES_ADD_NOTHING;
    if (callgrind_damage_shortfall(&run->damage))
        return CALLEES_COST_MISSING;
    return run->part.has_totals ? CALLEES_ADD_NOTHING : CALLEES_NO_TOTAL;
}

// stackprof's collector has no lines, and no caller to say what it cost. It has what is left.
static bool add_collector(struct callgrind_run *run)
{
    struct call_graph *graph = &run->graph;
    uint32_t name = intern_find(&graph->names, span_of("(garbage collection)"));
    uint64_t rest = callgrind_damage_shortfall(&run->damage);
    if (name == NO_ID || rest == 0 || graph->exact)
        return true;
    size_t node = 0;
    while (node < graph->nodes.count && graph->nodes.at[node].name != name)
        node++;
    if (node == graph->nodes.count)
        VEC_PUSH(graph->nodes, (struct graph_node){.name = name, .thread = run->part.thread});
    graph->nodes.at[node].self += rest;
    callgrind_damage_make_up(&run->damage, rest);
    return add_checked(&graph->total, rest);
}

bool callgrind_reader_take(struct callgrind_reader *reader, struct callgrind_run *run,
                           struct input *in)
{
    struct place place = {in->place.file, 0};
    if (run->event_past_limit)
        return diag_error(place, "the event wanted is past the limit of %d events", LIMIT_COLUMNS);
    if (run->events_without_choice.size)
        return diag_error(place, "no single event matches '%s'; choose with --event from: %s",
                          reader->chosen.size ? buf_string(&reader->chosen)
                          : reader->event     ? reader->event
                                              : buf_string(&run->graph.event),
                          buf_string(&run->events_without_choice));
    uint64_t recorded = run->graph.total;
    if (run->damage.overflows.count || !callees_resolve(&run->graph, evidence_of(run)))
        return diag_error(callgrind_flaw_place(run->damage.overflows, in), SUM_TOO_LARGE);
    uint64_t filled = run->graph.total - recorded;
    callgrind_damage_make_up(&run->damage, filled);
    if (!add_collector(run))
        return diag_error(place, SUM_TOO_LARGE);
    buf_set(&reader->chosen, buf_span(&run->graph.event));
    callgrind_damage_report(&run->damage, in, run->graph.total);
    bool confirmed = run->part.has_totals && run->damage.wrong_totals.count == 0;
    if (filled && !confirmed && run->damage.unknown_ids.count == 0)
        diag_warn_loss(place,
                       (struct loss){"that comes to #, some of which counts twice if the file is "
                                     "cut off, or has them under other names",
                                     filled},
                       "callees without cost lines of their own get the cost of their calls");
    bool inherits =
        run->origin.creator == CREATOR_VALGRIND || run->origin.creator == CREATOR_CACHEGRIND;
    if (inherits && !run->origin.late)
        fork_detect_check(&reader->forks, &run->graph, place);
    run->graph.unit = event_unit(buf_span(&run->graph.event));
    callgrind_name_functions(&run->graph, run->origin.creator == CREATOR_VALGRIND);
    return reader->take(&run->graph, place, reader->context);
}

void callgrind_reader_free(struct callgrind_reader *reader)
{
    intern_free(&reader->events);
    buf_free(&reader->chosen);
    fork_detect_free(&reader->forks);
}
