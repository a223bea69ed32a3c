#include "format/perf/samples.h"

#include <inttypes.h>

#include "stacks/weight.h"

// A message names no more events than this. `perf record -e 'syscalls:*'` has hundreds.
enum { MOST_NAMED = 12 };

struct perf_samples perf_samples_make(struct stack_tree *tree, struct perf_options options)
{
    return (struct perf_samples){tree, options, .choice = choice_begin_option(options.event)};
}

static uint32_t root_of(struct perf_samples *samples, const struct perf_header *header)
{
    struct frames *frames = &samples->tree->frames;
    uint64_t tid;
    if (samples->options.threads && span_to_number(header->tid, &tid)) {
        samples->found_tids = true;
        return frames_add_thread(frames, header->command, tid);
    }
    return header->command.size ? frames_add(frames, header->command) : NO_ID;
}

bool perf_sample_begin(struct perf_samples *samples, struct perf_sample *sample,
                       const struct perf_header *header, struct place place)
{
    sample->place = place;
    sample->event = intern_add(&samples->events, header->event);
    sample->root = root_of(samples, header);
    sample->has_period = header->period.size && samples->options.weight == PERF_PERIOD;
    sample->period = 1;
    sample->frames.count = 0;
    sample->stack = (struct perf_stack){0};
    if (sample->has_period && !span_to_number(header->period, &sample->period))
        return diag_error(place, SUM_TOO_LARGE);
    return true;
}

// An event that fits better than those before it may turn up at any time. None of its samples has
// then been passed over, so the tree can begin again.
static void offer_event(struct perf_samples *samples, uint32_t event)
{
    if (choice_offer(&samples->choice, intern_get(&samples->events, event), event)) {
        free(stack_tree_take_nodes(samples->tree));
        samples->tree->unit = (struct unit){0};
        samples->reach = (struct perf_reach){0};
    }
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

bool perf_samples_add(struct perf_samples *samples, const struct perf_sample *sample)
{
    while (samples->counts.count <= sample->event)
        VEC_PUSH(samples->counts, 0);
    if (samples->counts.at[sample->event]++ == 0)
        offer_event(samples, sample->event);
    if (sample->event != samples->choice.index)
        return true;

    samples->has_taken = true;
    struct stack_tree *tree = samples->tree;
    uint32_t node = STACK_ROOT;
    if (sample->root != NO_ID)
        node = stack_tree_child(tree, node, sample->root);
    node = stack_tree_descend(tree, node, sample->frames.at, sample->frames.count);
    if (!stack_weight_use_unit(tree, unit_of(samples, sample), sample->place) ||
        !stack_tree_add(tree, node, sample->period, sample->place))
        return false;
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
    else if (others.size)
        diag_note("took %.*s, and left out %s; events do not add up, so pick one with --event",
                  SPAN_SHOW(intern_get(&samples->events, (uint32_t)choice->index)),
                  buf_string(&others));
    buf_free(&others);
    return choice->index != SPAN_NONE;
}

bool perf_samples_finish(const struct perf_samples *samples)
{
    if (!name_events(samples))
        return false;
    if (samples->options.lines && !samples->found_lines)
        diag_note("--lines finds no lines; build with -g, and run: perf script -F +srcline");
    if (samples->options.threads && !samples->found_tids)
        diag_note("--threads finds no thread ids; run: perf script -F +tid");
    perf_reach_advise(&samples->reach, samples->tree->total);
    return true;
}

void perf_samples_free(struct perf_samples *samples)
{
    intern_free(&samples->events);
    free(samples->counts.at);
}
