#include "format/callgrind/reader.h"

#include "format/callgrind/event.h"
#include "format/callgrind/names.h"

bool callgrind_reader_take(struct callgrind_reader *reader, struct callgrind_run *run,
                           struct input *in)
{
    struct place place = {in->place.file, 0};
    if (run->events_without_choice.size)
        return diag_error(place, "no single event matches '%s'; choose with --event from: %s",
                          reader->chosen.size ? buf_string(&reader->chosen)
                          : reader->event     ? reader->event
                                              : buf_string(&run->graph.event),
                          buf_string(&run->events_without_choice));
    // Where records are lost, their cost would count again in the callees that remain.
    bool fill_gaps =
        !run->damage.cut_off && !(run->part.has_totals && run->damage.wrong_totals.count == 0);
    uint64_t recorded = run->graph.total;
    if (run->damage.overflows.count || !call_graph_resolve_callees(&run->graph, fill_gaps))
        return diag_error(callgrind_flaw_place(run->damage.overflows, in), SUM_TOO_LARGE);
    buf_set(&reader->chosen, buf_span(&run->graph.event));
    callgrind_damage_report(&run->damage, in, run->graph.total);
    if (run->graph.total > recorded && run->damage.unknown_ids.count == 0)
        diag_warn_loss(
            place,
            (struct loss){"that comes to #, some of which counts twice if the file is cut off",
                          run->graph.total - recorded},
            "callees without a record of their own get the cost of their calls");
    run->graph.unit = event_unit(buf_span(&run->graph.event));
    callgrind_name_functions(&run->graph, run->origin.creator == CREATOR_VALGRIND);
    return reader->take(&run->graph, place, reader->context);
}

void callgrind_reader_free(struct callgrind_reader *reader)
{
    intern_free(&reader->events);
    buf_free(&reader->chosen);
}
