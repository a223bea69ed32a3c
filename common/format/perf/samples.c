#include "format/perf/samples.h"

#include <inttypes.h>

#include "base/limit.h"
#include "format/perf/event.h"

// A message names no more events than this. `perf record -e 'syscalls:*'` has hundreds.
enum { MOST_NAMED = 12 };

void perf_samples_use(struct perf_samples *samples, const struct reading *reading)
{
    if (!samples->tree)
        *samples = (struct perf_samples){reading->tree, reading->options,
                                         .choice = choice_begin_option(reading->options->event)};
    samples->keeps_cores_apart = perf_event_names_core(samples->choice.wanted);
    samples->has_taken = false;
}

static uint32_t base_of(struct perf_samples *samples, const struct perf_header *header)
{
    struct stack_tree *tree = samples->tree;
    uint32_t root = STACK_ROOT;
    uint64_t tid;
    if (samples->options->threads && span_to_number(header->tid, &tid))
        root = stack_tree_thread(tree, header->command, tid, span_of(""));
    if (header->command.size == 0)
        return root;
    // Most samples have the command of the one before.
    if (!span_equal(header->command, buf_span(&samples->command))) {
        buf_set(&samples->command, header->command);
        samples->command_frame =
            frames_add(&tree->frames, (struct frame){{header->command, .kind = FUNCTION_COMMAND}});
    }
    return stack_tree_child(tree, root, samples->command_frame);
}

bool perf_sample_begin(struct perf_samples *samples, struct perf_sample *sample,
                       const struct perf_header *header, struct place place)
{
    sample->place = place;
    struct span event = header->event;
    if (!samples->keeps_cores_apart)
        event = perf_event_on_any_core(event, &samples->event_name);
    sample->event = intern_add(&samples->events, event);
    sample->has_inlined = false;
    sample->base = base_of(samples, header);
    sample->has_period = header->period.size && !samples->options->by_samples;
    sample->period = 1;
    sample->frames.count = 0;
    sample->stack = (struct perf_stack){0};
    if (sample->has_period && !span_to_number(header->period, &sample->period))
        return diag_error(place, SUM_TOO_LARGE);
    return true;
}

static struct unit unit_of(const struct perf_samples *samples, const struct perf_sample *sample)
{
    struct span event = intern_get(&samples->events, sample->event);
    if (!sample->has_period)
        return unit_named(UNIT_SAMPLES);
    if (span_starts(event, "cpu-clock") || span_starts(event, "task-clock"))
        return (struct unit){.nanoseconds = 1};
    return event.size ? (struct unit){0, event} : unit_named("events");
}

// perf names no object for an inlined function, which is in that of the frame around it.
static void complete_inlined(const struct perf_samples *samples, struct perf_sample *sample)
{
    struct frames *frames = &samples->tree->frames;
    struct span object = span_of("");
    for (size_t i = sample->frames.count; i-- > 0;) {
        struct frame frame = frames_get(frames, sample->frames.at[i]);
        if (frame.inlined && frame.function.object.size == 0)
            frame.function.object = object;
        object = frame.function.object;
        frame.inlined &= samples->options->lines;
        sample->frames.at[i] = frames_add(frames, frame);
    }
}

bool perf_samples_count(struct perf_samples *samples, const struct perf_sample *sample)
{
    struct span name = intern_get(&samples->events, sample->event);
    while (samples->counts.count <= sample->event)
        VEC_PUSH(samples->counts, 0);
    // An event that fits better than those before it may turn up at any time.
    if (samples->counts.at[sample->event]++ == 0 &&
        choice_offer(&samples->choice, name, sample->event))
        samples->reach = (struct perf_reach){0};
    return sample->event == samples->choice.index || samples->options->all_events;
}

uint32_t perf_samples_descend(const struct perf_samples *samples, struct perf_sample *sample)
{
    if (sample->has_inlined)
        complete_inlined(samples, sample);
    return stack_tree_descend(samples->tree, sample->base, sample->frames.at, sample->frames.count);
}

bool perf_samples_add(struct perf_samples *samples, struct perf_sample *sample)
{
    struct stack_tree *tree = samples->tree;
    struct span name = intern_get(&samples->events, sample->event);
    bool is_picked = sample->event == samples->choice.index;
    if (samples->options->all_events && sample->event >= LIMIT_COLUMNS)
        return diag_error(sample->place, "the events exceed the limit of %d", LIMIT_COLUMNS);

    while (tree->events.count <= sample->event)
        VEC_PUSH(tree->events, (struct event){{0}});
    uint32_t node = perf_samples_descend(samples, sample);
    if (!event_use(&tree->events.at[sample->event], name, unit_of(samples, sample),
                   sample->place) ||
        !stack_tree_add(tree, sample->event, node, sample->period, sample->place))
        return false;
    samples->has_taken |= is_picked;
    if (is_picked)
        perf_reach_add(&samples->reach, sample->stack, sample->period);
    return true;
}

// Adds "page-faults (9 samples), cycles (1 sample)" for the events that are not picked.
static void add_other_events(struct buf *out, const struct perf_samples *samples)
{
    size_t others = 0;
    for (uint32_t event = 0; event < samples->counts.count; event++) {
        uint64_t count = samples->counts.at[event];
        struct span name = intern_get(&samples->events, event);
        if (count == 0 || event == samples->choice.index || ++others > MOST_NAMED)
            continue;
        if (name.size == 0)
            name = span_of("an event without a name");
        buf_printf(out, "%s%.*s (%" PRIu64 " sample%s)", others > 1 ? ", " : "", SPAN_SHOW(name),
                   count, plural(count));
    }
    if (others > MOST_NAMED)
        buf_printf(out, " and %zu more", others - MOST_NAMED);
}

static bool name_events(const struct perf_samples *samples)
{
    const struct choice *choice = &samples->choice;
    struct buf others = {0};
    add_other_events(&others, samples);
    if (choice->index == SPAN_NONE)
        choice_refuse(choice, NOWHERE, buf_string(&others));
    else if (others.size && !samples->options->all_events)
        diag_note("using the event %.*s, and ignoring %s; use --event to choose another",
                  SPAN_SHOW(intern_get(&samples->events, (uint32_t)choice->index)),
                  buf_string(&others));
    buf_free(&others);
    return choice->index != SPAN_NONE;
}

bool perf_samples_finish(struct perf_samples *samples)
{
    if (!name_events(samples))
        return false;
    struct stack_tree *tree = samples->tree;
    struct event *events = tree->events.at, picked = events[samples->choice.index];
    memmove(events + 1, events, samples->choice.index * sizeof *events);
    events[0] = picked;
    size_t kept = 0;
    for (size_t i = 0; i < tree->events.count; i++) {
        if (i == 0 || (events[i].inputs && samples->options->all_events)) {
            events[i].inputs = 1;
            events[kept++] = events[i];
        } else {
            event_free(&events[i]);
        }
    }
    tree->events.count = kept;
    perf_reach_advise(&samples->reach, stack_tree_total(tree));
    return true;
}

void perf_samples_free(struct perf_samples *samples)
{
    intern_free(&samples->events);
    free(samples->counts.at);
    buf_free(&samples->event_name);
    buf_free(&samples->command);
}
