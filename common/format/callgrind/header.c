#include "format/callgrind/header.h"

#include "base/mem.h"

void callgrind_header_clear(struct callgrind_header *header)
{
    buf_free(&header->events);
    buf_free(&header->positions);
    buf_free(&header->totals);
    buf_free(&header->command);
    buf_free(&header->lines);
    *header = (struct callgrind_header){0};
}

#define RECORDER_WITH_LINES "cg-record --lines"

static enum callgrind_creator creator_named(struct span name)
{
    if (span_starts(name, "callgrind-"))
        return CREATOR_VALGRIND;
    if (span_starts(name, "xtree-"))
        return CREATOR_XTREE;
    if (span_is(name, "cg-record") || span_is(name, RECORDER_WITH_LINES))
        return CREATOR_RECORDER;
    return span_starts(name, "xdebug") ? CREATOR_XDEBUG : CREATOR_OTHER;
}

// Two writers name no creator, and are known by all that comes up to their events: ruby-prof by
// nothing, and Cachegrind, since 3.21, by the command alone.
static enum callgrind_creator creator_implied(const struct callgrind_header *header,
                                              struct span events)
{
    static const char *const measures[] = {"wall_time", "process_time", "cpu_time", "allocations",
                                           "memory",    "gc_runs",      "gc_time"};
    if (header->opens || header->origin.numbered || header->origin.pid || header->has_positions)
        return CREATOR_UNNAMED;
    if (header->lines.size == 0 && span_is_one_of(events, measures, COUNT_OF(measures)))
        return CREATOR_RUBY_PROF;
    return header->command.size && span_is(span_word(&events), "Ir") ? CREATOR_CACHEGRIND
                                                                     : CREATOR_UNNAMED;
}

static void open_as(struct callgrind_header *header, enum callgrind_creator creator)
{
    header->origin.creator = creator;
    header->opens = true;
}

bool callgrind_header_add(struct callgrind_header *header, struct span key, struct span value)
{
    if (span_is(key, "events") && value.size) {
        enum callgrind_creator implied = creator_implied(header, value);
        if (implied)
            open_as(header, implied);
        buf_set(&header->events, value);
        header->has_events = true;
    } else if (span_is(key, "positions")) {
        buf_set(&header->positions, value);
        header->has_positions = true;
    } else if (span_is(key, "creator")) {
        open_as(header, creator_named(value));
        header->origin.has_lines = span_is(value, RECORDER_WITH_LINES);
    } else if (span_is(key, "version")) {
        header->opens = true;
    } else if (span_is(key, "pid")) {
        span_to_number(value, &header->origin.pid);
    } else if (span_is(key, "part") || span_is(key, "thread")) {
        header->origin.numbered |= span_to_number(
            value, span_is(key, "part") ? &header->origin.part : &header->origin.thread);
    } else if (span_is(key, "desc")) {
        // Cachegrind begins with its caches, if it simulates them.
        if (span_starts(value, "I1 cache:") && !header->opens && !header->origin.numbered)
            open_as(header, CREATOR_CACHEGRIND);
        header->origin.late |= span_starts(value, "Timerange: Basic block ") &&
                               !span_starts(value, "Timerange: Basic block 0 ");
    } else if (span_is(key, "cmd")) {
        buf_set(&header->command, value);
    } else if (!span_is(key, "event")) {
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
