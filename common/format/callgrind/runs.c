#include "format/callgrind/runs.h"

#include <inttypes.h>

#include "base/limit.h"
#include "format/backtrace.h"
#include "format/callgrind/event.h"
#include "format/callgrind/names.h"
#include "format/callgrind/part.h"
#include "graph/callees.h"

// Whether a run that has no marker of its own is a profile, and not the output of the program whose
// profile follows.
static bool is_credible(const struct callgrind_run *run)
{
    const struct callgrind_origin *origin = &run->origin;
    if (origin->creator == CREATOR_CACHEGRIND)
        return origin->junk == 0 || run->part.has_summary;
    if (origin->marked || origin->creator >= CREATOR_VALGRIND)
        return true;
    return origin->creator && origin->junk + run->damage.bad_lines.count == 0;
}

// Fails if the run holds pieces of several processes. Each gives its ids a meaning of its own, so
// no part of such a run can be trusted.
static bool check_unmixed(const struct callgrind_runs *runs)
{
    const struct callgrind_run *run = &runs->run;
    const struct callgrind_damage *damage = &run->damage;
    struct place place = {runs->in->place.file, 0};
    bool garbled = damage->bad_lines.count || damage->unknown_ids.count || damage->disorder.count ||
                   damage->extra_ends.count || (run->forks.repeating && run->part.ended);
    if (garbled && run->forks.has_forked)
        return diag_error(place, "the processes created by pcntl_fork wrote to the file at the "
                                 "same time and garbled it; make the parent wait for each child, "
                                 "or profile the child's work in a separate script");
    if (runs->interrupted && (damage->extra_ends.count || damage->wrong_totals.count))
        return diag_error(place,
                          "several processes wrote to the file at the same time and garbled it, "
                          "perhaps after a fork; to give each its own file, put %s",
                          run->origin.creator == CREATOR_XDEBUG
                              ? "%p in xdebug.profiler_output_name"
                              : "%p in Valgrind's out-file option, or record with cg-record");
    return true;
}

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

// Most of an xtree's events are zero in most runs.
static void advise_on_xtree(const struct callgrind_run *run, struct place place)
{
    if (run->graph.total == 0)
        diag_note("%s: every cost of the event %.*s is zero; --list-events shows the other events",
                  place.file, SPAN_SHOW(buf_span(&run->graph.event)));
    backtrace_note_cut(run->xtree.truncated, run->graph.total, BACKTRACE_CURE);
}

// Gives a run that has records to `take`, and warns of its damage.
static bool take_run(struct callgrind_reader *reader, struct callgrind_run *run, struct input *in)
{
    struct place place = {in->place.file, 0};
    if (run->events_without_choice.size && reader->options.is_further)
        return true;
    if (run->event_past_limit)
        return diag_error(place, "the selected event is beyond the limit of %d events",
                          LIMIT_COLUMNS);
    if (run->events_without_choice.size)
        return diag_error(place, "no single event matches '%s'; use --event to choose one of: %s",
                          reader->chosen.size     ? buf_string(&reader->chosen)
                          : reader->options.event ? reader->options.event
                                                  : buf_string(&run->graph.event),
                          buf_string(&run->events_without_choice));
    if (run->origin.creator == CREATOR_XTREE) {
        xtree_finish(&run->xtree, &run->graph);
        if (!reader->options.is_further)
            advise_on_xtree(run, place);
    }
    uint64_t recorded = run->graph.total;
    if (run->damage.overflows.count || !callees_resolve(&run->graph, evidence_of(run)))
        return diag_error(callgrind_flaw_place(run->damage.overflows, in), SUM_TOO_LARGE);
    uint64_t filled = run->graph.total - recorded;
    callgrind_damage_make_up(&run->damage, filled);
    if (!add_collector(run))
        return diag_error(place, SUM_TOO_LARGE);
    if (reader->chosen.size == 0)
        buf_set(&reader->chosen, buf_span(&run->graph.event));
    reader->negative += run->damage.negative_costs.count;
    callgrind_damage_report(&run->damage, in, run->graph.total);
    bool confirmed = run->part.has_totals && run->damage.wrong_totals.count == 0;
    if (filled && !confirmed && run->damage.unknown_ids.count == 0)
        diag_warn_loss(place,
                       (struct loss){"this adds #, which may be counted twice if the file is cut "
                                     "off or lists them under other names",
                                     filled},
                       "some called functions have no cost lines, so they were given the cost of "
                       "the calls to them");
    bool inherits =
        run->origin.creator == CREATOR_VALGRIND || run->origin.creator == CREATOR_CACHEGRIND;
    if (inherits && !run->origin.late)
        fork_detect_check(&reader->forks, &run->graph, place);
    run->graph.unit = event_unit(buf_span(&run->graph.event));
    run->graph.sourceless = php_internal_file(&run->graph);
    callgrind_name_functions(&run->graph, run->origin.creator == CREATOR_VALGRIND);
    return reader->options.take(reader->options.context, &run->graph, place);
}

// A heap that cg-record could not see is no empty one.
static bool take_recorded_run(struct callgrind_runs *runs)
{
    struct callgrind_run *run = &runs->run;
    if (run->part.column < RECORDER_EVENTS) {
        runs->has_recording = true;
        runs->recorded_column = run->part.column;
        runs->recorded += run->graph.total;
    }
    const char *wanted = runs->reader->options.event;
    if (run->events_without_choice.size && !runs->reader->options.is_further && wanted &&
        unit_find_heap_event(span_of(wanted)) < HEAP_EVENT_COUNT)
        return diag_error((struct place){runs->in->place.file},
                          "this recording has no heap data; record it with cg-record --heap");
    if (!runs->lacks_heap || run->part.column == 0 || run->events_without_choice.size)
        return take_run(runs->reader, run, runs->in);
    return runs->reader->options.is_further ||
           diag_error((struct place){runs->in->place.file},
                      "the heap was not recorded, because the program called no known allocator; "
                      "cg-record(1) lists the known ones");
}

static void hand_over(struct callgrind_runs *runs)
{
    struct callgrind_run *run = &runs->run;
    if (!runs->reader->options.take) {
        runs->found = true;
        for (struct span names = buf_span(&run->events), name; (name = span_word(&names)).size;)
            intern_add(&runs->reader->events, name);
        return;
    }
    // An overflow has left costs out of the total that are still in the records.
    if (!run->damage.overflows.count && !php_finish(&run->forks, &run->fibers, &run->graph))
        callgrind_damage_note(&run->damage, &run->damage.recordless, 0);
    if (!check_unmixed(runs)) {
        runs->failed = true;
    } else if (run->graph.nodes.count || run->origin.creator == CREATOR_XTREE) {
        runs->found = true;
        runs->failed = run->origin.creator == CREATOR_RECORDER
                           ? !take_recorded_run(runs)
                           : !take_run(runs->reader, run, runs->in);
    } else if (run->damage.cut_off) {
        callgrind_damage_report(&run->damage, runs->in, 0);
    } else {
        runs->saw_idle_part = true;
    }
}

static void end_run(struct callgrind_runs *runs, bool before_marker)
{
    struct callgrind_run *run = &runs->run;
    if (run->open && !runs->failed) {
        if (!before_marker || is_credible(run))
            hand_over(runs);
        else if (run->graph.total)
            diag_note("%s: skipped everything before '" CALLGRIND_MARKER
                      "', assuming it is the program's own output",
                      runs->in->place.file);
    }
    if (run->forks.later && !runs->failed)
        diag_note(
            "%s: the calls before pcntl_fork are counted once, but up to %" PRIu64
            " of the self cost of the functions running at the fork is counted more than once",
            runs->in->place.file, run->forks.shared);
    callgrind_run_close(run);
}

bool callgrind_runs_fork(struct callgrind_runs *runs)
{
    callgrind_part_end(&runs->run);
    if (!runs->failed)
        hand_over(runs);
    if (runs->failed)
        return false;
    callgrind_run_fork(&runs->run);
    callgrind_header_clear(&runs->header);
    return true;
}

// Valgrind repeats its whole header for each thread, with the same process and other numbers.
static bool continues_run(const struct callgrind_header *header, const struct callgrind_run *run)
{
    const struct callgrind_origin *first = &run->origin;
    bool other_creator = header->origin.creator && header->origin.creator != first->creator;
    bool other_process = header->origin.pid && header->origin.pid != first->pid;
    bool other_part = header->origin.numbered && (header->origin.part != first->part ||
                                                  header->origin.thread != first->thread);
    if (!run->open || other_creator || other_process)
        return false;
    // cg-record opens each run once, and an exec begins another with the same numbers.
    if (first->creator == CREATOR_RECORDER)
        return !header->opens;
    if (header->opens)
        return other_part && first->numbered;
    // A known writer numbers its parts, so new events without a number are another writer's.
    return other_part || !header->has_events || first->creator < CREATOR_VALGRIND;
}

bool callgrind_runs_apply_header(struct callgrind_runs *runs)
{
    struct callgrind_header *header = &runs->header;
    struct callgrind_run *run = &runs->run;
    bool continues = continues_run(header, run);
    bool new_part = callgrind_begins_part(header);
    if (continues ? run->part.closed && !new_part : !header->has_events)
        return false;
    if (run->open && new_part)
        callgrind_part_end(run);
    if (!continues) {
        bool unfinished = run->open && callgrind_part_awaits_end(run);
        end_run(runs, header->origin.marked || header->origin.creator == CREATOR_VALGRIND);
        runs->interrupted |= unfinished;
        callgrind_run_open(run, header->origin, runs->reader->options.lines);
    }
    callgrind_part_apply(run, header, runs->reader->options.event, buf_span(&runs->reader->chosen));
    callgrind_header_clear(header);
    return true;
}

void callgrind_runs_end(struct callgrind_runs *runs, bool in_body)
{
    struct callgrind_run *run = &runs->run;
    // A header that announces a run or a part, and has nothing after it.
    bool dangling =
        runs->header.origin.marked || runs->header.origin.creator || runs->header.origin.numbered;
    if (!in_body && !runs->failed)
        callgrind_runs_apply_header(runs);
    run->damage.cut_off |= dangling && (run->graph.nodes.count || !run->part.has_summary);
    run->damage.cut_off |= input_is_cut_gzip(runs->in);
    if (run->open)
        callgrind_part_end(run);
    end_run(runs, false);
    callgrind_header_clear(&runs->header);
}

void callgrind_reader_free(struct callgrind_reader *reader)
{
    intern_free(&reader->events);
    buf_free(&reader->chosen);
    fork_detect_free(&reader->forks);
}
