// The lines around the bodies of a callgrind file:
//
//     hello# callgrind format      the program's own output may come first
//     version: 1
//     creator: callgrind-3.19.0
//     pid: 4242
//     part: 1                      a part with other numbers continues the run, and its ids
//     thread: 2
//     positions: instr line
//     events: Ir Dr
//     summary: 9 4                 never trusted
//     ...
//     totals: 9 4
#include "format/callgrind/parser.h"

void callgrind_clear_header(struct header *header)
{
    buf_free(&header->events);
    buf_free(&header->positions);
    buf_free(&header->totals);
    buf_free(&header->lines);
    *header = (struct header){0};
}

static enum creator creator_named(struct span name)
{
    if (span_starts(name, "callgrind-"))
        return CREATOR_VALGRIND;
    return span_starts(name, "xdebug") ? CREATOR_XDEBUG : CREATOR_OTHER;
}

// False if the key is unknown.
static bool gather(struct header *header, struct span key, struct span value)
{
    if (span_is(key, "events") && value.size) {
        buf_set(&header->events, value);
        header->has_events = true;
    } else if (span_is(key, "positions")) {
        buf_set(&header->positions, value);
        header->has_positions = true;
    } else if (span_is(key, "creator")) {
        header->creator = creator_named(value);
        header->opens = true;
    } else if (span_is(key, "version")) {
        header->opens = true;
    } else if (span_is(key, "pid")) {
        span_to_number(value, &header->pid);
    } else if (span_is(key, "part") || span_is(key, "thread")) {
        header->numbered |=
            span_to_number(value, span_is(key, "part") ? &header->part : &header->thread);
    } else if (span_is(key, "desc")) {
        // Cachegrind names no creator, and begins with its caches.
        if (span_starts(value, "I1 cache:") && !header->opens && !header->numbered) {
            header->creator = CREATOR_CACHEGRIND;
            header->opens = true;
        }
    } else if (!span_is(key, "cmd") && !span_is(key, "event")) {
        return false;
    }
    // A program's endless output must not pile up here.
    if (value.size && header->lines.size < (64 << 10)) {
        buf_add(&header->lines, key);
        buf_add_string(&header->lines, ": ");
        buf_add_one_line(&header->lines, value);
        buf_add_char(&header->lines, '\n');
    }
    return true;
}

static void read_totals(struct parser *parser, struct span numbers)
{
    struct run *run = &parser->run;
    enum creator creator = parser->header.opens ? parser->header.creator : run->first.creator;
    // Valgrind's always end a part, which has no body if its thread was idle.
    if (!parser->in_body && (creator != CREATOR_VALGRIND || !callgrind_apply_header(parser))) {
        buf_set(&parser->header.totals, numbers);
        return;
    }
    callgrind_state_totals(run, numbers);
    run->closed = run->first.creator == CREATOR_VALGRIND;
    parser->in_body = !run->closed;
}

static void read_marker(struct parser *parser, bool marked, bool mid_line)
{
    if (mid_line && parser->in_body)
        note_damage(parser, &parser->run.bad_lines, 0);
    callgrind_clear_header(&parser->header);
    parser->header.marked = marked;
    parser->header.opens = parser->saw_header = true;
    parser->in_body = false;
}

static void leave_out(struct parser *parser, struct span line)
{
    note_damage(parser, &parser->run.bad_lines, 0);
    // If that was the cost of a call, the next line is self cost again.
    if (!is_alpha(line.data[0]))
        parser->run.expected = EXPECT_COST;
}

void callgrind_other_line(struct parser *parser, struct span line)
{
    if (span_ends(line, CALLGRIND_MARKER)) {
        read_marker(parser, true, !span_is(line, CALLGRIND_MARKER));
        return;
    }
    if (span_starts(line, "==== NEW PROFILING FILE")) {
        read_marker(parser, false, false);
        return;
    }
    if (line.size == 0 || span_starts(line, "#"))
        return;
    struct span rest = line, key = span_skip_while(&rest, is_lower);
    bool keyed = span_skip(&rest, ":");
    if (keyed && span_is(key, "totals"))
        read_totals(parser, span_trim(rest));
    else if (keyed && span_is(key, "summary"))
        *(parser->in_body ? &parser->run.has_summary : &parser->header.has_summary) = true;
    else if (keyed && gather(&parser->header, key, span_trim(rest)))
        parser->in_body = false;
    else if (parser->in_body)
        leave_out(parser, line);
    else
        parser->header.junk++;
}
