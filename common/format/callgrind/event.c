#include "format/callgrind/event.h"

#include "base/mem.h"

static const struct {
    const char *name;
    uint64_t nanoseconds;
} units[] = {{"s", 1000000000}, {"ms", 1000000}, {"us", 1000}, {"µs", 1000}, {"ns", 1}};

enum match { MATCH_EXACT, MATCH_ANY_CASE, MATCH_PREFIX, MATCH_NONE };

static enum match match_of(struct span name, struct span wanted)
{
    if (span_equal(name, wanted))
        return MATCH_EXACT;
    if (wanted.size > name.size)
        return MATCH_NONE;
    for (size_t i = 0; i < wanted.size; i++) {
        char a = name.data[i], b = wanted.data[i];
        if (a != b && !(is_alpha(a) && (a ^ b) == 'a' - 'A'))
            return MATCH_NONE;
    }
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

uint64_t duration_parse(struct span text)
{
    uint64_t count = 1, nanoseconds;
    struct span digits = span_skip_while(&text, is_digit);
    if (digits.size && !span_to_number(digits, &count))
        return 0;
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (span_is(text, units[i].name))
            return __builtin_mul_overflow(count, units[i].nanoseconds, &nanoseconds) ? 0
                                                                                     : nanoseconds;
    return 0;
}

void duration_add(struct buf *out, uint64_t nanoseconds)
{
    size_t unit = 0;
    while (nanoseconds % units[unit].nanoseconds)
        unit++;
    buf_add_number(out, nanoseconds / units[unit].nanoseconds);
    buf_add_string(out, units[unit].name);
}

uint64_t event_nanoseconds(struct span event)
{
    // Xdebug 2, and ruby-prof.
    if (span_is(event, "Time") || span_is(event, "wall_time") || span_is(event, "process_time"))
        return 1000;
    // Xdebug 3 and cg2webgrind; pyprof2calltree has the bare unit.
    if (span_skip(&event, "Time_("))
        span_chop(&event, ")");
    return duration_parse(event);
}
