#include "format/callgrind/event.h"

#include "base/io/input.h"
#include "base/mem.h"
#include "base/text/choice.h"
#include "format/callgrind/header.h"

size_t event_find(struct span events, struct span wanted, bool loosely, struct span *name)
{
    struct choice choice = choice_begin(wanted);
    struct span candidate;
    for (size_t column = 0; (candidate = span_word(&events)).size; column++)
        if (choice_offer(&choice, candidate, column))
            *name = candidate;
    return loosely || choice.best == CHOICE_EXACT ? choice.index : SPAN_NONE;
}

static uint64_t nanoseconds_of(struct span event)
{
    // Xdebug 2, and ruby-prof.
    if (span_is(event, "Time") || span_is(event, "wall_time") || span_is(event, "process_time"))
        return 1000;
    // Xdebug 3 and cg2webgrind; pyprof2calltree has the bare unit.
    if (span_skip(&event, "Time_("))
        span_chop(&event, ")");
    return unit_parse_duration(event);
}

// Those of leaks come three times: as they are, and as their increase and their decrease.
static bool is_xtree_bytes(struct span event)
{
    static const char *const memory[] = {"curB", "totB", "totFdB"};
    static const char *const leaks[] = {"RB", "PB", "IB", "DB", "DIB"};
    if (span_is_one_of(event, memory, COUNT_OF(memory)))
        return true;
    if (!span_skip(&event, "i"))
        span_skip(&event, "d");
    return span_is_one_of(event, leaks, COUNT_OF(leaks));
}

struct unit event_unit(struct span event)
{
    enum heap_event heap = unit_find_heap_event(event);
    if (heap < HEAP_EVENT_COUNT)
        return unit_of_heap_event(heap);
    // Xdebug 3 and php-memprof, Xdebug 2, ruby-prof.
    if (span_ends(event, "_(bytes)") || span_is(event, "Memory") || span_is(event, "memory") ||
        is_xtree_bytes(event))
        return unit_named(UNIT_BYTES);
    uint64_t nanoseconds = nanoseconds_of(event);
    return nanoseconds ? (struct unit){nanoseconds} : (struct unit){0, event};
}

size_t event_find_time(struct span events, struct span *name)
{
    for (size_t column = 0; (*name = span_word(&events)).size; column++)
        if (nanoseconds_of(*name))
            return column;
    return SPAN_NONE;
}

// The column of the first cost on a line that is not 0, or SPAN_NONE.
static size_t first_cost(struct span line, size_t positions)
{
    struct span word;
    for (size_t i = 0; (word = span_word(&line)).size; i++)
        if (i >= positions && !span_is(word, "0"))
            return i - positions;
    return SPAN_NONE;
}

size_t event_survey(struct span head, struct span *events)
{
    size_t marker = span_find(head, CALLGRIND_MARKER), positions = 1, first = SPAN_NONE;
    *events = span_of("");
    for (head = span_from(head, marker == SPAN_NONE ? 0 : marker); head.size && first > 0;) {
        struct span line = span_trim(input_strip_line(span_split(&head, '\n')));
        if (span_skip(&line, "events:") && first == SPAN_NONE) {
            *events = line;
        } else if (span_skip(&line, "positions:")) {
            for (positions = 0; span_word(&line).size;)
                positions++;
        } else if (events->size && line.size && strchr("0123456789+-*", line.data[0])) {
            size_t column = first_cost(line, positions);
            first = MIN(first, column);
        }
    }
    return first;
}
