#include "format/perf/event.h"

#include "base/mem.h"

// Other PMUs, such as those of memory controllers, count other things under the same names.
bool perf_event_names_core(struct span event)
{
    static const char *const intel[] = {"cpu_core", "cpu_atom", "cpu_lowpower"};
    struct span pmu = span_split(&event, '/');
    if (span_skip(&pmu, "armv"))
        return span_skip_while(&pmu, is_digit).size && span_starts(pmu, "_");
    return span_is_one_of(pmu, intel, COUNT_OF(intel)) ||
           (span_starts(pmu, "apple_") && span_ends(pmu, "_pmu"));
}

struct span perf_event_on_any_core(struct span event, struct buf *room)
{
    size_t open = span_index(event, '/');
    if (open == SPAN_NONE || !perf_event_names_core(event))
        return event;
    struct span modifiers = span_from(event, open + 1), name = span_split(&modifiers, '/');
    span_skip(&modifiers, ":");
    buf_set(room, name);
    if (modifiers.size && !span_contains(name, ":"))
        buf_add_char(room, ':');
    buf_add(room, modifiers);
    return buf_span(room);
}
