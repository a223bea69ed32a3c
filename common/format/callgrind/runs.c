// A file holds runs: the profiles of processes, each with ids of its own. A run holds parts, one
// for each dump and thread, which share its ids. A run is handed over when it ends, since only then
// is it known to be a profile and not the program's own output.
#include "format/callgrind/parser.h"

#include <inttypes.h>

#include "format/callgrind/event.h"
#include "format/callgrind/record.h"

// Larger than any real count, and small enough to keep a line's work short.
enum { MOST_COLUMNS = 1000 };

static void clear_run(struct run *run)
{
    call_graph_free(&run->graph);
    callgrind_free_aliases(&run->objects);
    callgrind_free_aliases(&run->files);
    callgrind_free_aliases(&run->functions);
    free(run->record_calls.at);
    buf_free(&run->events);
    buf_free(&run->events_without_choice);
    *run = (struct run){0};
}

// Whether the line that ends a profile is still to come.
static bool awaits_end(const struct run *run)
{
    if (run->first.creator == CREATOR_XDEBUG || run->first.creator == CREATOR_CACHEGRIND)
        return !run->has_summary;
    return run->first.creator == CREATOR_VALGRIND && run->has_summary && !run->has_totals;
}

void callgrind_state_totals(struct run *run, struct span numbers)
{
    for (unsigned i = 0; i < run->column; i++)
        span_word(&numbers);
    struct span number = span_word(&numbers);
    run->stated_total = 0;
    run->has_totals = number.size == 0 || span_to_number(number, &run->stated_total);
}

static void end_part(struct parser *parser)
{
    struct run *run = &parser->run;
    uint64_t sum = run->graph.total - run->total_before_part;
    if (run->has_totals && run->stated_total != sum) {
        if (run->wrong_totals.count == 0)
            run->wrong_totals_sum = sum;
        note_damage(parser, &run->wrong_totals, run->stated_total);
    }
    run->cut_off |= awaits_end(run) || run->expected == EXPECT_CALL_COST;
    end_record(parser, run->cut_off);
}

static struct place place_of(const struct parser *parser, struct damage damage)
{
    return (struct place){parser->in->place.file, damage.first_line};
}

static void report_damage(const struct parser *parser)
{
    const struct run *run = &parser->run;
    if (run->cut_off) {
        struct buf loss = {0};
        buf_printf(&loss, "kept a cost of %" PRIu64 " in whole records, and left out %s",
                   run->graph.total, run->half_line ? "half a line and the rest" : "the rest");
        input_warn_cut_off(parser->in, parser->line_number, buf_string(&loss));
        buf_free(&loss);
    }
    if (run->bad_lines.count)
        diag_warn(place_of(parser, run->bad_lines),
                  "not a line of a callgrind profile; left out %" PRIu64 " such line%s",
                  run->bad_lines.count, plural(run->bad_lines.count));
    if (run->negative_costs.count)
        diag_warn(place_of(parser, run->negative_costs),
                  "a negative cost, -%" PRIu64 "; counted %" PRIu64 " such cost%s as 0",
                  run->negative_costs.detail, run->negative_costs.count,
                  plural(run->negative_costs.count));
    if (run->unknown_ids.count)
        diag_warn(place_of(parser, run->unknown_ids),
                  "id (%" PRIu64 ") is never defined; %" PRIu64 " such use%s became [unknown]",
                  run->unknown_ids.detail, run->unknown_ids.count, plural(run->unknown_ids.count));
    if (run->wrong_totals.count)
        diag_warn(place_of(parser, run->wrong_totals),
                  "totals: says %" PRIu64 ", but the costs add up to %" PRIu64 "; using the costs",
                  run->wrong_totals.detail, run->wrong_totals_sum);
    if (run->disorder.count)
        diag_warn(place_of(parser, run->disorder),
                  "Xdebug's records are not in the order of returns here (fibers, or an edited "
                  "file?); stacks and inclusive costs are estimated from the call graph");
}

static bool hand_over(struct parser *parser)
{
    struct run *run = &parser->run;
    struct callgrind_reader *reader = parser->reader;
    struct place place = {parser->in->place.file, 0};
    if (run->events_without_choice.size)
        return diag_error(place, "no single event matches '%s'; choose with --event from: %s",
                          reader->chosen.size ? buf_string(&reader->chosen)
                          : reader->event     ? reader->event
                                              : buf_string(&run->graph.event),
                          buf_string(&run->events_without_choice));
    // Where records are lost, their cost would count again in the callees that remain.
    bool fill_gaps = !run->cut_off && !(run->has_totals && run->wrong_totals.count == 0);
    uint64_t recorded = run->graph.total;
    if (run->overflows.count || !call_graph_resolve_callees(&run->graph, fill_gaps))
        return diag_error(place_of(parser, run->overflows), SUM_TOO_LARGE);
    buf_set(&reader->chosen, buf_span(&run->graph.event));
    parser->found = true;
    report_damage(parser);
    if (run->graph.total > recorded && run->unknown_ids.count == 0)
        diag_warn(place,
                  "callees without a record of their own get the cost of their calls, %" PRIu64
                  " in all; if the file is cut off, some of that counts twice",
                  run->graph.total - recorded);
    callgrind_name_functions(&run->graph, run->first.creator == CREATOR_VALGRIND);
    return reader->take(&run->graph, place, reader->context);
}

// Whether a run that has no marker of its own is a profile, and not the output of the program
// whose profile follows.
static bool is_credible(const struct run *run)
{
    if (run->first.marked || run->first.creator >= CREATOR_VALGRIND)
        return true;
    return run->first.creator == CREATOR_OTHER && run->first.junk + run->bad_lines.count == 0;
}

static void end_run(struct parser *parser, bool before_marker)
{
    struct run *run = &parser->run;
    if (run->open && !parser->failed) {
        if (before_marker && !is_credible(run)) {
            if (run->graph.total)
                diag_note("%s: took all before '" CALLGRIND_MARKER "' for the program's own output",
                          parser->in->place.file);
        } else if (!parser->reader->take) {
            parser->found = true;
            for (struct span names = buf_span(&run->events), name; (name = span_word(&names)).size;)
                intern_add(&parser->reader->events, name);
        } else if (run->graph.nodes.count) {
            parser->failed = !hand_over(parser);
        } else if (run->cut_off) {
            report_damage(parser);
        } else {
            parser->saw_idle_part = true;
        }
    }
    clear_run(run);
}

// Valgrind repeats its whole header for each thread, with the same process and other numbers.
static bool continues_run(const struct header *header, const struct run *run)
{
    const struct header *first = &run->first;
    bool other_creator = header->creator && header->creator != first->creator;
    bool other_process = header->pid && header->pid != first->pid;
    bool other_part =
        header->numbered && (header->part != first->part || header->thread != first->thread);
    if (!run->open || other_creator || other_process)
        return false;
    if (header->opens)
        return other_part && first->numbered;
    // A known writer numbers its parts, so new events without a number are another writer's.
    return other_part || !header->has_events || first->creator < CREATOR_VALGRIND;
}

static void start_run(struct run *run, const struct header *header)
{
    *run = (struct run){.open = true, .graph = call_graph_make(), .positions = 1};
    run->first = *header;
    run->first.events = run->first.positions = run->first.totals = run->first.lines =
        (struct buf){0};
    run->graph.exact = header->creator == CREATOR_XDEBUG;
    run->thread = 1;
    run->next_object = run->next_file = run->callee_object = run->callee_file = NO_ID;
    run->node = run->callee_name = NO_ID;
}

static void choose_event(struct parser *parser, struct span events)
{
    struct run *run = &parser->run;
    const struct callgrind_reader *reader = parser->reader;
    struct span fixed = buf_span(reader->chosen.size ? &reader->chosen : &run->graph.event), name;
    size_t column =
        fixed.size ? event_find(events, fixed, false, &name)
                   : event_find(events, span_of(reader->event ? reader->event : ""), true, &name);
    buf_add(&run->events, events);
    buf_add_char(&run->events, ' ');
    if (column >= MOST_COLUMNS) {
        buf_set(&run->events_without_choice, events);
        return;
    }
    run->column = (unsigned)column;
    buf_set(&run->graph.event, name);
}

static void choose_positions(struct run *run, struct span names)
{
    unsigned count = 0;
    run->line_position = MOST_COLUMNS;
    for (struct span name; count < MOST_COLUMNS && (name = span_word(&names)).size; count++)
        if (span_is(name, "line"))
            run->line_position = count;
    run->positions = MAX(count, 1);
    run->line = 0;
}

static void start_part(struct parser *parser, const struct header *header)
{
    struct run *run = &parser->run;
    if (header->has_events)
        choose_event(parser, buf_span(&header->events));
    if (header->thread)
        run->thread = (uint32_t)header->thread;
    run->total_before_part = run->graph.total;
    run->has_summary = run->has_totals = run->closed = false;
    run->expected = EXPECT_COST;
    // An events line and nothing else may be where cat joined two files that name no creator.
    if (!header->numbered) {
        choose_positions(run, span_of("line"));
        run->object = run->file = run->inlined_file = GRAPH_NO_NAME;
    }
    if (run->node != NO_ID) {
        struct graph_node last = run->graph.nodes.at[run->node];
        run->node = call_graph_node(&run->graph, last.object, last.file, last.name, run->thread);
        run->graph.nodes.at[run->node].recorded = true;
        run->first_record = false;
    }
}

bool callgrind_apply_header(struct parser *parser)
{
    struct header *header = &parser->header;
    struct run *run = &parser->run;
    bool continues = continues_run(header, run);
    bool new_part = header->has_events || header->numbered;
    if (continues ? run->closed && !new_part : !header->has_events)
        return false;
    if (run->open && new_part)
        end_part(parser);
    if (!continues) {
        end_run(parser, header->marked || header->creator == CREATOR_VALGRIND);
        start_run(run, header);
    }
    if (new_part)
        start_part(parser, header);
    if (header->has_positions)
        choose_positions(run, buf_span(&header->positions));
    run->usual_columns = run->positions == 1 && run->line_position == 0 && run->column == 0;
    if (header->totals.size)
        callgrind_state_totals(run, buf_span(&header->totals));
    if (!new_part && header->junk)
        note_damage(parser, &run->bad_lines, 0);
    run->has_summary |= header->has_summary;
    buf_add(&run->graph.headers, buf_span(&header->lines));
    callgrind_clear_header(header);
    return true;
}

bool callgrind_begin_body(struct parser *parser, struct span line)
{
    parser->in_body = callgrind_apply_header(parser);
    // Past Valgrind's totals, a record is more likely stray profile than program output.
    if (!parser->in_body && parser->run.open && span_starts(line, "fn="))
        note_damage(parser, &parser->run.bad_lines, 0);
    return parser->in_body;
}

bool callgrind_last_line_is_whole(struct parser *parser, struct span line)
{
    struct run *run = &parser->run;
    bool ends_profile = span_starts(line, "totals: ") || span_starts(line, "summary: ");
    if (!input_is_cut_gzip(parser->in) && (!parser->in_body || !awaits_end(run) || ends_profile))
        return true;
    run->cut_off = run->half_line = run->open;
    parser->line_number++;
    return false;
}

void callgrind_end_input(struct parser *parser)
{
    struct run *run = &parser->run;
    // A header that announces a run or a part, and has nothing after it.
    bool dangling = parser->header.marked || parser->header.creator || parser->header.numbered;
    if (!parser->in_body && !parser->failed)
        callgrind_apply_header(parser);
    run->cut_off |= dangling && (run->graph.nodes.count || !run->has_summary);
    run->cut_off |= input_is_cut_gzip(parser->in);
    if (run->open)
        end_part(parser);
    end_run(parser, false);
    callgrind_clear_header(&parser->header);
}
