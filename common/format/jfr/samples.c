#include "format/jfr/samples.h"

#include "format/jfr/stacks.h"

enum { SECOND = 1000000000 };

// What a type of event is for, if it is no kind of sample.
enum { USE_NONE = JFR_KIND_COUNT, USE_SETTING, USE_DATA_LOSS, USE_SAMPLES_LOST };

static unsigned char use_of(struct span type)
{
    return span_is(type, "jdk.ActiveSetting")        ? USE_SETTING
           : span_is(type, "jdk.DataLoss")           ? USE_DATA_LOSS
           : span_is(type, "jdk.CPUTimeSamplesLost") ? USE_SAMPLES_LOST
                                                     : (unsigned char)jfr_find_kind(type);
}

static struct jfr_sample sample_of(enum jfr_kind_id kind, const struct jfr_record *record)
{
    enum jfr_name weight = jfr_kinds[kind].weight;
    return (struct jfr_sample){kind,
                               record->of[JFR_THREAD],
                               record->of[JFR_STACK_TRACE],
                               record->of[JFR_STATE],
                               jfr_number(record->of[JFR_START_TIME]),
                               weight == JFR_OTHER ? 1 : jfr_number(record->of[weight])};
}

static void take_event(struct jfr_samples *samples, unsigned use, const struct jfr_record *record)
{
    uint64_t amount = jfr_number(record->of[JFR_AMOUNT]);
    if (use == USE_SETTING)
        jfr_settings_add(samples->settings, &samples->chunk->values, record);
    else if (use == USE_DATA_LOSS)
        samples->lost_bytes = add_saturating(samples->lost_bytes, amount);
    else if (use == USE_SAMPLES_LOST)
        samples->lost_cpu_time = add_saturating(samples->lost_cpu_time, amount);
    else
        VEC_PUSH(samples->list, sample_of(use, record));
}

bool jfr_samples_read(struct jfr_samples *samples)
{
    struct jfr_values *values = &samples->chunk->values;
    const struct jfr_metadata *metadata = &values->metadata;
    unsigned char *uses = mem_alloc(metadata->types.count, sizeof *uses);
    for (size_t type = 0; type < metadata->types.count; type++)
        uses[type] = use_of(metadata->types.at[type].name);
    struct jfr_event event = {0};
    while (!event.body.overrun && jfr_chunk_next(samples->chunk, &event)) {
        uint32_t type = jfr_metadata_find(metadata, event.type_id);
        if (type == NO_ID || uses[type] == USE_NONE)
            continue;
        struct jfr_record record;
        jfr_read_record(values, &event.body, type, &record);
        if (!event.body.overrun)
            take_event(samples, uses[type], &record);
    }
    free(uses);
    jfr_settings_end(samples->settings);
    return !event.body.overrun;
}

// Unless it writes them in batches, async-profiler gives samples by the wall clock the type of
// those by the CPU. Where it takes both, only the first have a state.
static void find_wall_samples(struct jfr_samples *samples)
{
    const struct jfr_settings *settings = samples->settings;
    bool are_all = span_is(buf_span(&settings->event), jfr_kinds[JFR_WALL].event);
    struct buf state = {0};
    for (size_t i = 0; i < samples->list.count && (are_all || settings->has_wall); i++) {
        struct jfr_sample *sample = &samples->list.at[i];
        if (sample->kind != JFR_CPU)
            continue;
        state.size = 0;
        jfr_add_text(&samples->chunk->values, sample->state, &state);
        if (are_all || (state.size && !span_is(buf_span(&state), "STATE_DEFAULT")))
            sample->kind = JFR_WALL;
    }
    buf_free(&state);
}

// Finds the event of each kind, or NO_ID for one without samples.
static bool count_samples(const struct jfr_samples *samples, struct jfr_events *events,
                          struct place place, uint32_t ids[JFR_KIND_COUNT])
{
    uint64_t counts[JFR_KIND_COUNT] = {0};
    for (size_t i = 0; i < samples->list.count; i++) {
        const struct jfr_sample *sample = &samples->list.at[i];
        // One event of the wall clock may be a batch of samples.
        uint64_t count = sample->kind == JFR_WALL ? sample->weight : 1;
        counts[sample->kind] = add_saturating(counts[sample->kind], count);
    }
    for (enum jfr_kind_id kind = 0; kind < JFR_KIND_COUNT; kind++) {
        struct span name = jfr_settings_event(samples->settings, kind);
        ids[kind] = NO_ID;
        if (counts[kind] && !jfr_events_count(events, name, kind, counts[kind], place, &ids[kind]))
            return false;
    }
    return true;
}

// The user's own unit is that of one sample, so then periods do not count.
static wide_t weigh(const struct jfr_samples *samples, const struct jfr_sample *sample,
                    bool has_own_unit, struct unit *unit)
{
    if (jfr_kinds[sample->kind].measure == JFR_BYTES) {
        *unit = unit_named(UNIT_BYTES);
        return sample->weight;
    }
    if (jfr_kinds[sample->kind].measure == JFR_TICKS) {
        struct scaler scaler = scaler_make(SECOND, samples->chunk->header.ticks_per_second);
        *unit = (struct unit){.nanoseconds = 1};
        return scaler_once(&scaler, sample->weight);
    }
    struct jfr_amount period =
        has_own_unit ? (struct jfr_amount){1, unit_named(UNIT_SAMPLES)}
                     : jfr_settings_period(samples->settings, sample->kind, sample->ticks);
    *unit = period.unit;
    return (wide_t)sample->weight * period.count;
}

bool jfr_samples_add(struct jfr_samples *samples, const struct reading *reading,
                     struct jfr_events *events, struct place place)
{
    uint32_t ids[JFR_KIND_COUNT];
    find_wall_samples(samples);
    bool ok = count_samples(samples, events, place, ids);
    events->lost_cpu_time = add_saturating(events->lost_cpu_time, samples->lost_cpu_time);
    struct jfr_stacks stacks = {reading, samples->chunk, samples->settings->most_frames};
    for (size_t i = 0; ok && i < samples->list.count && samples->chunk->values.allowance; i++) {
        const struct jfr_sample *sample = &samples->list.at[i];
        if (ids[sample->kind] == NO_ID || !jfr_events_want(events, ids[sample->kind]))
            continue;
        uint32_t node;
        struct unit unit;
        wide_t weight = weigh(samples, sample, unit_is_known(reading->options->unit), &unit);
        ok =
            jfr_stacks_find(&stacks, sample->thread, sample->trace, place, &node) &&
            (node == NO_ID || jfr_events_add(events, ids[sample->kind], node, weight, unit, place));
        samples->left_out += ok && node == NO_ID;
    }
    jfr_stacks_free(&stacks);
    return ok;
}
