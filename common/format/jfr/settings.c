// A setting has the id of a type of event, a name and a value:
//
//     the JDK          jdk.ExecutionSample   period     20 ms
//     async-profiler   jdk.ActiveRecording   event      cpu
//                      jdk.ExecutionSample   interval   1000000
//                      jdk.ExecutionSample   wall       0
#include "format/jfr/settings.h"

enum { MILLISECOND = 1000000, USUAL_INTERVAL = 10 * MILLISECOND, USUAL_WALL = 50 * MILLISECOND };

// A longer name of an event is cut, since each chunk may ask for it again.
enum { LONGEST_EVENT = 1024 };

void jfr_settings_begin(struct jfr_settings *settings, bool continues)
{
    if (!continues)
        jfr_settings_free(settings);
    for (size_t kind = 0; kind < JFR_KIND_COUNT; kind++) {
        struct jfr_periods *periods = &settings->periods[kind];
        if (periods->list.count)
            periods->earlier = VEC_LAST(periods->list).nanoseconds;
        periods->list.count = 0;
    }
}

// The JDK samples at whole milliseconds, whatever it is asked for. 0 if the text is no time.
static uint64_t parse_period(struct span text)
{
    uint64_t count;
    text = span_trim(text);
    if (!span_skip_number(&text, &count))
        return 0;
    text = span_trim(text);
    uint64_t unit = unit_parse_duration(span_is(text, "m") ? span_of("60s") : text);
    uint64_t period = multiply_saturating(count, unit);
    return period == 0 || period > INT64_MAX ? 0 : MAX(period / MILLISECOND, 1) * MILLISECOND;
}

static void add_of_profiler(struct jfr_settings *settings, struct span type, struct span name,
                            struct span value)
{
    uint64_t number;
    if (span_is(type, "jdk.ActiveRecording") && span_is(name, "event")) {
        settings->is_profiler = true;
        buf_set(&settings->event, span_head(value, MIN(value.size, LONGEST_EVENT)));
    }
    if (!span_to_number(value, &number))
        return;
    if (span_is(type, "jdk.ActiveRecording") && span_is(name, "jstackdepth"))
        settings->most_frames = number;
    if (span_is(type, jfr_kinds[JFR_CPU].type) && span_is(name, "interval"))
        settings->interval = number;
    if (span_is(type, jfr_kinds[JFR_CPU].type) && span_is(name, "wall")) {
        settings->has_wall = true;
        settings->wall_interval = number;
    }
}

void jfr_settings_add(struct jfr_settings *settings, struct jfr_values *values,
                      const struct jfr_record *setting)
{
    uint32_t index = jfr_metadata_find(&values->metadata, jfr_number(setting->of[JFR_ID]));
    if (index == NO_ID)
        return;
    struct span type = values->metadata.types.at[index].name;
    settings->name.size = settings->value.size = 0;
    jfr_add_text(values, setting->of[JFR_NAME], &settings->name);
    jfr_add_text(values, setting->of[JFR_VALUE], &settings->value);
    struct span name = buf_span(&settings->name), value = buf_span(&settings->value);
    add_of_profiler(settings, type, name, value);

    enum jfr_kind_id kind = span_is(name, "period") ? jfr_find_kind(type) : JFR_KIND_COUNT;
    struct jfr_period period = {jfr_number(setting->of[JFR_START_TIME]), parse_period(value)};
    if (kind != JFR_KIND_COUNT && period.nanoseconds)
        VEC_PUSH(settings->periods[kind].list, period);
}

static int compare_periods(const void *first, const void *second)
{
    const struct jfr_period *a = first, *b = second;
    return a->ticks != b->ticks ? compare_numbers(a->ticks, b->ticks)
                                : compare_numbers(a->nanoseconds, b->nanoseconds);
}

// Each thread has a buffer of its own, so events are not in the order of time.
void jfr_settings_end(struct jfr_settings *settings)
{
    for (size_t kind = 0; kind < JFR_KIND_COUNT; kind++)
        mem_sort(settings->periods[kind].list.at, settings->periods[kind].list.count,
                 sizeof(struct jfr_period), compare_periods);
}

// Whether async-profiler's execution samples go by the CPU's time, and not by a counter.
static bool samples_time(const struct jfr_settings *settings)
{
    static const char *const clocks[] = {"", "cpu", "cpu-clock", "ctimer", "itimer"};
    return span_is_one_of(buf_span(&settings->event), clocks, COUNT_OF(clocks));
}

struct span jfr_settings_event(const struct jfr_settings *settings, enum jfr_kind_id kind)
{
    if (kind == JFR_CPU && !samples_time(settings))
        return buf_span(&settings->event);
    const char *own = settings->is_profiler ? jfr_kinds[kind].profiler_event : NULL;
    return span_of(own ? own : jfr_kinds[kind].event);
}

// A chunk's settings are written just after it begins, so the first holds for all before it too.
static uint64_t period_at(const struct jfr_periods *periods, uint64_t ticks)
{
    size_t low = 0, high = periods->list.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (periods->list.at[middle].ticks <= ticks)
            low = middle;
        else
            high = middle;
    }
    return periods->list.count ? periods->list.at[low].nanoseconds : periods->earlier;
}

struct jfr_amount jfr_settings_period(const struct jfr_settings *settings, enum jfr_kind_id kind,
                                      uint64_t ticks)
{
    uint64_t period = 0, interval = settings->interval;
    if (!settings->is_profiler) {
        period = period_at(&settings->periods[kind], ticks);
    } else if (kind == JFR_WALL) {
        interval = settings->has_wall ? settings->wall_interval : interval;
        period = interval ? interval : USUAL_WALL;
    } else if (samples_time(settings)) {
        period = interval ? interval : USUAL_INTERVAL;
    } else if (interval) {
        return (struct jfr_amount){interval, {0, buf_span(&settings->event)}};
    }
    return (struct jfr_amount){1, period ? (struct unit){period} : unit_named(UNIT_SAMPLES)};
}

void jfr_settings_free(struct jfr_settings *settings)
{
    for (size_t kind = 0; kind < JFR_KIND_COUNT; kind++)
        free(settings->periods[kind].list.at);
    buf_free(&settings->event);
    buf_free(&settings->name);
    buf_free(&settings->value);
    *settings = (struct jfr_settings){0};
}
