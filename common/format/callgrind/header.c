#include "format/callgrind/header.h"

void callgrind_header_clear(struct callgrind_header *header)
{
    buf_free(&header->events);
    buf_free(&header->positions);
    buf_free(&header->totals);
    buf_free(&header->lines);
    *header = (struct callgrind_header){0};
}

static enum callgrind_creator creator_named(struct span name)
{
    if (span_starts(name, "callgrind-"))
        return CREATOR_VALGRIND;
    if (span_is(name, "cg-record"))
        return CREATOR_RECORDER;
    return span_starts(name, "xdebug") ? CREATOR_XDEBUG : CREATOR_OTHER;
}

bool callgrind_header_add(struct callgrind_header *header, struct span key, struct span value)
{
    if (span_is(key, "events") && value.size) {
        buf_set(&header->events, value);
        header->has_events = true;
    } else if (span_is(key, "positions")) {
        buf_set(&header->positions, value);
        header->has_positions = true;
    } else if (span_is(key, "creator")) {
        header->origin.creator = creator_named(value);
        header->opens = true;
    } else if (span_is(key, "version")) {
        header->opens = true;
    } else if (span_is(key, "pid")) {
        span_to_number(value, &header->origin.pid);
    } else if (span_is(key, "part") || span_is(key, "thread")) {
        header->origin.numbered |= span_to_number(
            value, span_is(key, "part") ? &header->origin.part : &header->origin.thread);
    } else if (span_is(key, "desc")) {
        // Cachegrind names no creator, and begins with its caches.
        if (span_starts(value, "I1 cache:") && !header->opens && !header->origin.numbered) {
            header->origin.creator = CREATOR_CACHEGRIND;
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
