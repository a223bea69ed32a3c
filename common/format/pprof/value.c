#include "format/pprof/value.h"

// Each is a thousand of the one before.
static const char *const times[] = {"nanoseconds", "microseconds", "milliseconds", "seconds"};

static struct pprof_value in_time(const struct event *event, unsigned index)
{
    struct pprof_value value = {span_of(times[index])};
    struct time_field field = {3 * index, 1, INT64_MAX};
    value.scaler = event_fit(event, event->unit.nanoseconds, field, &value.shift);
    return value;
}

static struct pprof_value choose_time(const struct event *event)
{
    unsigned index = COUNT_OF(times) - 1;
    while (index > 0 && event->unit.nanoseconds % power_of_ten(3 * index + event->decimals))
        index--;
    struct pprof_value value = in_time(event, index);
    while (value.shift < 0 && ++index < COUNT_OF(times))
        value = in_time(event, index);
    if (!value.shift && !event_is_exact(event, &value.scaler))
        diag_note("times are rounded to whole %s; the total is unchanged", value.unit.data);
    return value;
}

static bool pprof_knows(struct span time)
{
    static const char *const known[] = {"ns",         "us",          "ms",          "s",
                                        "nanosecond", "microsecond", "millisecond", "second",
                                        "sec",        "hour",        "hr"};
    // It takes any case, and the plural of a word.
    time.size -= time.size > 2 && (time.data[time.size - 1] | 0x20) == 's';
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (span_equal_any_case(time, span_of(known[i])))
            return true;
    return false;
}

struct pprof_value pprof_value_choose(const struct event *event)
{
    struct unit unit = event->unit;
    bool too_large = event->total > INT64_MAX;
    if (unit.nanoseconds && (!pprof_knows(unit.name) || event->decimals || too_large))
        return choose_time(event);
    return (struct pprof_value){unit.name, scaler_make(1, too_large ? 10 : 1),
                                (int)event->decimals - too_large};
}

#define MULTIPLIED "weights are multiplied by 10^"
#define DIVIDED "weights are divided by 10^"

void pprof_value_add_shift(struct buf *out, int shift)
{
    buf_printf(out, "%s%d", shift < 0 ? DIVIDED : MULTIPLIED, abs(shift));
}

void pprof_value_parse_shift(struct span comment, int *shift)
{
    int sign = span_skip(&comment, MULTIPLIED) ? 1 : span_skip(&comment, DIVIDED) ? -1 : 0;
    uint64_t power;
    if (sign && comment.size <= 2 && span_to_number(comment, &power))
        *shift = sign * (int)power;
}
