#include "format/callgrind/event.h"

enum match { MATCH_EXACT, MATCH_ANY_CASE, MATCH_PREFIX, MATCH_NONE };

static enum match match_of(struct span name, struct span wanted)
{
    if (span_equal(name, wanted))
        return MATCH_EXACT;
    if (wanted.size > name.size || !span_equal_any_case(span_head(name, wanted.size), wanted))
        return MATCH_NONE;
    return wanted.size == name.size ? MATCH_ANY_CASE : MATCH_PREFIX;
}

size_t event_find(struct span events, struct span wanted, bool loosely, struct span *name)
{
    enum match best = loosely ? MATCH_NONE : MATCH_ANY_CASE;
    size_t found = SPAN_NONE;
    struct span candidate;
    for (size_t column = 0; (candidate = span_word(&events)).size; column++) {
        enum match match = wanted.size ? match_of(candidate, wanted) : MATCH_EXACT;
        if (match < best) {
            best = match;
            found = column;
            *name = candidate;
        } else if (match == best && match != MATCH_EXACT) {
            found = SPAN_NONE;
        }
    }
    return found;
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
