#include "format/callgrind/parse.h"

#include "format/callgrind/body.h"
#include "format/callgrind/part.h"
#include "format/callgrind/record.h"
#include "format/header.h"

struct callgrind_parser {
    struct callgrind_runs runs;
    bool in_body; // cost lines count; otherwise a header is being gathered
    struct caveats *caveats;
    uint64_t stated[RECORDER_EVENTS]; // the totals that cg-record has put first
    bool saw_header, saw_other;
    bool dangling; // the last line so far names what no cost has followed
};

static void note_bad_line(struct callgrind_parser *parser)
{
    struct callgrind_damage *damage = &parser->runs.run.damage;
    callgrind_damage_note(damage, &damage->bad_lines, 0);
}

static void note_extra_end(struct callgrind_parser *parser)
{
    struct callgrind_damage *damage = &parser->runs.run.damage;
    callgrind_damage_note(damage, &damage->extra_ends, 0);
}

static bool ends_with_totals(enum callgrind_creator creator)
{
    return creator == CREATOR_VALGRIND || creator == CREATOR_XTREE;
}

static void read_totals(struct callgrind_parser *parser, struct span numbers)
{
    struct callgrind_runs *runs = &parser->runs;
    struct callgrind_run *run = &runs->run;
    enum callgrind_creator creator =
        runs->header.opens ? runs->header.origin.creator : run->origin.creator;
    // Valgrind's always end a part, which has no body if its thread was idle.
    if (!parser->in_body && (!ends_with_totals(creator) || !callgrind_runs_apply_header(runs))) {
        if (runs->interrupted && run->part.closed && !runs->header.opens)
            note_extra_end(parser);
        buf_set(&runs->header.totals, numbers);
        return;
    }
    callgrind_part_state_totals(&run->part, numbers);
    run->part.closed = ends_with_totals(run->origin.creator);
    parser->in_body = !run->part.closed;
}

// Whether a PHP process that has forked has ended, so that another may follow without a header.
static bool between_forks(const struct callgrind_parser *parser)
{
    const struct callgrind_run *run = &parser->runs.run;
    return run->origin.creator == CREATOR_XDEBUG && run->part.closed && !parser->runs.header.opens;
}

static void read_summary(struct callgrind_parser *parser, struct span numbers)
{
    struct callgrind_run *run = &parser->runs.run;
    if (!parser->in_body && !between_forks(parser)) {
        parser->runs.header.has_summary = true;
        return;
    }
    if (run->part.ended)
        note_extra_end(parser);
    callgrind_part_state_summary(run, numbers);
    run->part.ended =
        run->origin.creator == CREATOR_XDEBUG || run->origin.creator == CREATOR_CACHEGRIND;
    // Xdebug 2 has it inside the last record, before the cost.
    run->part.closed |= run->forks.has_forked && run->record.node != NO_ID;
    parser->in_body = !run->part.closed;
}

static void read_marker(struct callgrind_parser *parser, bool marked, bool mid_line)
{
    if (mid_line && parser->in_body)
        note_bad_line(parser);
    parser->runs.interrupted |= parser->runs.header.origin.creator == CREATOR_VALGRIND;
    callgrind_header_clear(&parser->runs.header);
    parser->runs.header.origin.marked = marked;
    parser->runs.header.opens = parser->saw_header = true;
    parser->in_body = false;
}

static void leave_out(struct callgrind_parser *parser, struct span line)
{
    note_bad_line(parser);
    // If that was the cost of a call, the next line is self cost again.
    if (!is_alpha(line.data[0]))
        parser->runs.run.context.expected = EXPECT_COST;
}

// cg-record counts a call once, though a coroutine may go on with it in another thread. There the
// count should be 0, which callgrind_annotate would misread, so it is 1 and this comment follows.
static void read_continued(struct callgrind_run *run)
{
    if (run->origin.creator == CREATOR_RECORDER && run->record.calls.count)
        run->record.calls.at[run->record.calls.count - 1].count = 0;
}

// This comment is the last line of a record.
static void read_inlined(struct callgrind_run *run)
{
    if (!run->origin.has_lines || run->record.node == NO_ID)
        return;
    end_record(run, false);
    if (run->graph.exact)
        VEC_LAST(run->graph.invocations).inlined = true;
}

// Comments give the totals of cg-record's events, from this column on.
static void read_stated(struct callgrind_parser *parser, struct span text, size_t column)
{
    for (uint64_t total; column < RECORDER_EVENTS && span_to_number(span_word(&text), &total);
         column++)
        parser->stated[column] = add_saturating(parser->stated[column], total);
}

static void read_comment(struct callgrind_parser *parser, struct span text)
{
    if (span_is(text, "continued"))
        read_continued(&parser->runs.run);
    else if (span_is(text, "inlined"))
        read_inlined(&parser->runs.run);
    else if (span_is(text, "heap: no allocator"))
        parser->runs.lacks_heap = true;
    else if (span_skip(&text, "instructions: "))
        read_stated(parser, text, 0);
    else if (span_skip(&text, "heap: "))
        read_stated(parser, text, 1);
    else
        header_take_caveat(text, parser->caveats);
}

static void skip_output(struct callgrind_parser *parser, struct span line)
{
    const struct callgrind_options *options = &parser->runs.reader->options;
    const char *other = options->identify ? options->identify(line) : NULL;
    if (other && !parser->saw_other)
        diag_warn((struct place){parser->runs.in->place.file},
                  "skipped what seems to be %s, assuming it is the program's own output; to "
                  "include it, pass it as a separate file",
                  other);
    parser->saw_other |= other != NULL;
    parser->runs.header.origin.junk++;
}

static void read_other_line(struct callgrind_parser *parser, struct span line)
{
    if (span_ends(line, CALLGRIND_MARKER)) {
        read_marker(parser, true, !span_is(line, CALLGRIND_MARKER));
        return;
    }
    if (span_starts(line, "==== NEW PROFILING FILE")) {
        read_marker(parser, false, false);
        return;
    }
    if (span_starts(line, "# "))
        read_comment(parser, span_from(line, 2));
    if (line.size == 0 || span_starts(line, "#"))
        return;
    struct span rest = line, key = span_skip_while(&rest, is_lower);
    bool keyed = span_skip(&rest, ":");
    parser->saw_header |= keyed && (span_is(key, "events") || span_is(key, "creator"));
    // The singular is php-memprof's.
    if (keyed && (span_is(key, "totals") || (span_is(key, "total") && parser->in_body)))
        read_totals(parser, span_trim(rest));
    else if (keyed && span_is(key, "summary"))
        read_summary(parser, rest);
    else if (keyed && callgrind_header_add(&parser->runs.header, key, span_trim(rest)))
        parser->in_body = false;
    else if (parser->in_body)
        leave_out(parser, line);
    else
        skip_output(parser, line);
}

// Acts on the header gathered, now that `line` of a body has come, and says whether it counts.
static bool begin_body(struct callgrind_parser *parser, struct span line)
{
    // The next process may begin with the end of a record, which is a repeat.
    if (between_forks(parser))
        return parser->in_body = span_starts(line, "fl=") && callgrind_runs_fork(&parser->runs);
    parser->in_body = callgrind_runs_apply_header(&parser->runs);
    // Past Valgrind's totals, a record is more likely stray profile than program output.
    if (!parser->in_body && parser->runs.run.open && span_starts(line, "fn="))
        note_bad_line(parser);
    return parser->in_body;
}

// Whether another number follows the cost that is wanted, which then has all its digits.
static bool passes_cost(const struct callgrind_part *part, struct span line)
{
    if (!is_digit(line.data[0]))
        return false;
    for (unsigned i = 0; i <= part->positions + part->column; i++)
        span_word(&line);
    return span_trim(line).size > 0;
}

// Takes note of a last line that has no newline, and says whether it can be trusted to be whole.
static bool last_line_is_whole(struct callgrind_parser *parser, struct span line)
{
    struct callgrind_run *run = &parser->runs.run;
    bool ends_profile = span_starts(line, "totals: ") || span_starts(line, "summary: ");
    // ruby-prof writes two newlines. An editor may take both, but leaves the script's own record.
    bool ruby_goes_on = run->origin.creator == CREATOR_RUBY_PROF &&
                        !span_starts(call_graph_name(&run->graph, run->record.name), "[global]");
    bool goes_on =
        parser->in_body && !ends_profile && (callgrind_part_awaits_end(run) || ruby_goes_on);
    if (!input_is_cut_gzip(parser->runs.in) && (!goes_on || passes_cost(&run->part, line)))
        return true;
    run->damage.cut_off = run->damage.half_line = run->open;
    run->damage.line_number++;
    return false;
}

static bool seems_body_line(struct span line)
{
    if (line.size == 0 || span_ends(line, CALLGRIND_MARKER))
        return false;
    if (is_digit(line.data[0]) || span_index(span_of("+-*"), line.data[0]) != SPAN_NONE)
        return true;
    return span_skip_while(&line, is_lower).size && span_starts(line, "=");
}

// Any line but a plain one of the body. Returns where to go on, which is the same line again if it
// proves to begin a body, or is only indented.
static const char *parse_other_line(struct callgrind_parser *parser, struct span rest)
{
    struct span whole = span_split(&rest, '\n'), line = span_trim(input_strip_line(whole));
    if (seems_body_line(line) &&
        (parser->in_body ? line.data != whole.data : begin_body(parser, line))) {
        parser->runs.run.damage.line_number--;
        return line.data;
    }
    read_other_line(parser, line);
    return rest.data;
}

static void note_last_line(struct callgrind_parser *parser, struct span block)
{
    const struct callgrind_run *run = &parser->runs.run;
    span_chop_while(&block, is_space);
    if (block.size == 0)
        return;
    struct span line = span_from(block, span_last_index(block, '\n') + 1);
    // A function that has been called may have a record without lines.
    bool called =
        span_starts(line, "fn=") && id_table_get(&run->graph.last_node, run->record.name) != NO_ID;
    parser->dangling =
        parser->in_body && seems_body_line(line) && is_lower(line.data[0]) && !called;
}

// Prefetches for the next few functions that `lines` name, and returns the end of the last line
// seen.
static const char *prefetch_functions(const struct call_graph *graph, struct span lines)
{
    struct span names[GRAPH_PREFETCH_NAMES];
    size_t count = 0;
    while (lines.size && count < COUNT_OF(names)) {
        size_t at = span_index(lines, '=');
        bool is_function = at != SPAN_NONE && span_ends(span_head(lines, at), "fn");
        lines = span_from(lines, at == SPAN_NONE ? lines.size : at + 1);
        if (is_function)
            names[count++] = span_split(&lines, '\n');
    }
    call_graph_prefetch_nodes(graph, names, count);
    return lines.data;
}

// As callgrind_read_body, but in short stretches, so that what is prefetched stays in the cache.
static const char *read_body(struct callgrind_run *run, const char *p, const char *end)
{
    // A name that has an id is looked for only once.
    if (!intern_outgrows_cache(&run->graph.names) || run->functions.small.count || run->graph.exact)
        return callgrind_read_body(run, p, end);
    for (const char *stop = p; p == stop && p < end;) {
        stop = prefetch_functions(&run->graph, span_between(p, end));
        p = callgrind_read_body(run, p, stop);
    }
    return p;
}

static void parse_block(struct callgrind_parser *parser, struct span block)
{
    struct callgrind_run *run = &parser->runs.run;
    const char *p = block.data, *end = block.data + block.size;
    while ((p = parser->in_body ? read_body(run, p, end) : p) < end) {
        run->damage.line_number++;
        p = parse_other_line(parser, span_between(p, end));
    }
    note_last_line(parser, block);
}

static bool finish(struct callgrind_parser *parser)
{
    struct callgrind_runs *runs = &parser->runs;
    struct input *in = runs->in;
    runs->failed |= in->failed;
    runs->run.damage.cut_off |= parser->dangling;
    callgrind_runs_end(runs, parser->in_body);
    // A recording that is cut between two threads or processes shows it in no other way.
    uint64_t stated = runs->has_recording ? parser->stated[runs->recorded_column] : 0;
    if (runs->recorded < stated && !in->damaged)
        input_warn_cut_off(in, 0, (struct loss){"a cost of # is missing", stated - runs->recorded});
    if (runs->failed || runs->found)
        return !runs->failed;
    // With a file for each thread or dump, Valgrind leaves some without records.
    if (in->one_of_several && runs->saw_idle_part)
        return true;
    if (!parser->saw_header || in->seems_other)
        return input_reject(in);
    return diag_error(in->place,
                      "the file has a callgrind header, but no events: line followed by costs; was "
                      "the profiler stopped early, or did it collect nothing?");
}

bool callgrind_parse(struct input *in, struct callgrind_reader *readers, size_t count,
                     struct caveats *caveats)
{
    struct callgrind_parser *parsers = mem_alloc(count, sizeof *parsers);
    for (size_t i = 0; i < count; i++)
        parsers[i] = (struct callgrind_parser){{&readers[i], in}, .caveats = caveats};
    bool ok = true;
    for (struct span block; ok && input_block(in, &block);) {
        for (size_t i = 0; ok && i < count; i++) {
            diag_mute(readers[i].options.is_further);
            if (!in->unterminated || last_line_is_whole(&parsers[i], block))
                parse_block(&parsers[i], block);
            ok = !parsers[i].runs.failed;
        }
        diag_mute(false);
    }
    for (size_t i = 0; i < count; i++) {
        diag_mute(readers[i].options.is_further);
        parsers[i].runs.failed |= !ok;
        ok = finish(&parsers[i]);
    }
    diag_mute(false);
    free(parsers);
    return ok;
}
