#include "format/callgrind/event.h"

#include "base/text/choice.h"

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

struct unit event_unit(struct span event)
{
    // Xdebug 3 and php-memprof, Xdebug 2, ruby-prof.
    if (span_ends(event, "_(bytes)") || span_is(event, "Memory") || span_is(event, "memory"))
        return unit_named(UNIT_BYTES);
    uint64_t nanoseconds = nanoseconds_of(event);
    return nanoseconds ? (struct unit){nanoseconds} : (struct unit){0, event};
}
