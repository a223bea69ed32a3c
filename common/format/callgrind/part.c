#include "format/callgrind/part.h"

#include <inttypes.h>

#include "base/limit.h"
#include "format/callgrind/event.h"
#include "format/callgrind/record.h"
#include "stacks/about.h"

bool callgrind_part_awaits_end(const struct callgrind_run *run)
{
    if (run->origin.creator == CREATOR_XDEBUG)
        return !run->part.has_summary;
    // What has calls or totals only began as Cachegrind's files do.
    if (run->origin.creator == CREATOR_CACHEGRIND)
        return !run->part.has_summary && !run->part.has_totals && run->graph.calls.count == 0;
    if (run->origin.creator == CREATOR_RECORDER)
        return !run->part.has_totals;
    // Its totals are "(null)" if it has no stacks.
    if (run->origin.creator == CREATOR_XTREE)
        return !run->part.closed;
    return run->origin.creator == CREATOR_VALGRIND && run->part.has_summary &&
           !run->part.has_totals;
}

// ruby-prof marks no end, but writes a thread's first method last. Until then, several have no
// caller.
static bool lacks_root(const struct call_graph *graph)
{
    bool *called = mem_alloc(graph->nodes.count, sizeof *called);
    for (size_t i = 0; i < graph->calls.count; i++)
        called[graph->calls.at[i].callee] |= graph->calls.at[i].callee != graph->calls.at[i].caller;
    size_t roots = 0;
    for (size_t node = 0; node < graph->nodes.count; node++)
        roots += !called[node];
    free(called);
    return roots > 1;
}

// The one for the event wanted, among a line's numbers; empty if they end before it.
static struct span number_wanted(const struct callgrind_part *part, struct span numbers)
{
    for (unsigned i = 0; i < part->column; i++)
        span_word(&numbers);
    return span_word(&numbers);
}

void callgrind_part_state_summary(struct callgrind_run *run, struct span numbers)
{
    uint64_t peak;
    run->part.has_summary = true;
    if (run->origin.creator == CREATOR_XDEBUG &&
        unit_is_bytes(event_unit(buf_span(&run->graph.event))) &&
        span_to_number(number_wanted(&run->part, numbers), &peak) && peak)
        buf_printf(&run->graph.headers, ABOUT_PEAK "%" PRIu64 "\n", peak);
}

void callgrind_part_state_totals(struct callgrind_part *part, struct span numbers)
{
    struct span number = number_wanted(part, numbers);
    part->stated_total = 0;
    part->has_totals = number.size == 0 || span_to_number(number, &part->stated_total);
}

void callgrind_part_end(struct callgrind_run *run)
{
    uint64_t sum = run->graph.total - run->part.total_before;
    if (run->part.has_totals && run->part.stated_total != sum) {
        if (run->damage.wrong_totals.count == 0)
            run->damage.wrong_totals_sum = sum;
        uint64_t gap = MAX(sum, run->part.stated_total) - MIN(sum, run->part.stated_total);
        run->damage.discrepancy = add_saturating(run->damage.discrepancy, gap);
        callgrind_damage_note(&run->damage, &run->damage.wrong_totals, run->part.stated_total);
    }
    run->damage.cut_off |= callgrind_part_awaits_end(run) ||
                           run->context.expected == EXPECT_CALL_COST ||
                           (run->origin.creator == CREATOR_RUBY_PROF && lacks_root(&run->graph));
    end_record(run, run->damage.cut_off);
}

static void choose_event(struct callgrind_run *run, struct span events, const char *wanted,
                         struct span chosen)
{
    struct span fixed = run->graph.event.size ? buf_span(&run->graph.event) : chosen, name;
    size_t column = fixed.size ? event_find(events, fixed, false, &name)
                               : event_find(events, span_of(wanted ? wanted : ""), true, &name);
    // Times add up across runs, whatever each profiler calls them.
    if (column == SPAN_NONE && run->graph.event.size == 0 && event_unit(chosen).nanoseconds)
        column = event_find_time(events, &name);
    buf_add(&run->events, events);
    buf_add_char(&run->events, ' ');
    if (column >= LIMIT_COLUMNS) {
        buf_set(&run->events_without_choice, events);
        run->event_past_limit = column != SPAN_NONE;
        return;
    }
    run->part.column = (unsigned)column;
    buf_set(&run->graph.event, name);
}

static void choose_positions(struct callgrind_run *run, struct span names)
{
    unsigned count = 0;
    run->part.line_position = LIMIT_COLUMNS;
    for (struct span name; count < LIMIT_COLUMNS && (name = span_word(&names)).size; count++)
        if (span_is(name, "line"))
            run->part.line_position = count;
    run->part.positions = MAX(count, 1);
    run->context.line = 0;
}

static void start_part(struct callgrind_run *run, const struct callgrind_header *header,
                       const char *wanted, struct span chosen)
{
    if (header->has_events)
        choose_event(run, buf_span(&header->events), wanted, chosen);
    if (header->origin.thread)
        run->part.thread = (uint32_t)header->origin.thread;
    run->part.total_before = run->graph.total;
    run->part.has_summary = run->part.has_totals = run->part.ended = run->part.closed = false;
    run->context.expected = EXPECT_COST;
    // An events line and nothing else may be where cat joined two files that name no creator.
    if (!header->origin.numbered) {
        choose_positions(run, span_of("line"));
        run->context.object = run->context.file = run->context.inlined_file = GRAPH_NO_NAME;
    }
}

void callgrind_part_apply(struct callgrind_run *run, const struct callgrind_header *header,
                          const char *wanted, struct span chosen)
{
    bool new_part = callgrind_begins_part(header);
    if (new_part)
        start_part(run, header, wanted, chosen);
    if (header->has_positions)
        choose_positions(run, buf_span(&header->positions));
    run->part.usual_columns =
        run->part.positions == 1 && run->part.line_position == 0 && run->part.column == 0;
    if (header->totals.size)
        callgrind_part_state_totals(&run->part, buf_span(&header->totals));
    if (!new_part && header->origin.junk)
        callgrind_damage_note(&run->damage, &run->damage.bad_lines, 0);
    run->part.has_summary |= header->has_summary;
    if (run->graph.command == GRAPH_NO_NAME)
        run->graph.command = intern_add(&run->graph.names, buf_span(&header->command));
    buf_add(&run->graph.headers, buf_span(&header->lines));
}
