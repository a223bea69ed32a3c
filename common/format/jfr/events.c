#include "format/jfr/events.h"

#include <inttypes.h>

#include "base/limit.h"

void jfr_events_use(struct jfr_events *events, const struct read_options *options)
{
    if (events->options)
        return;
    events->options = options;
    events->choice = choice_begin_option(options->event);
    // As for `jfr print --events`, a type's name will do, with or without its package.
    struct span wanted = events->choice.wanted;
    for (const struct jfr_kind *kind = jfr_kinds; kind < jfr_kinds + JFR_KIND_COUNT; kind++)
        if (span_is(wanted, kind->type) || span_is(wanted, strchr(kind->type, '.') + 1))
            events->choice.wanted = span_of(kind->event);
}

bool jfr_events_count(struct jfr_events *events, struct span name, enum jfr_kind_id kind,
                      uint64_t samples, struct place place, uint32_t *id)
{
    struct choice *choice = &events->choice;
    *id = intern_add(&events->names, name);
    if (*id >= LIMIT_COLUMNS)
        return diag_error(place, "the events exceed the limit of %d", LIMIT_COLUMNS);
    if (*id == events->tallies.count) {
        VEC_PUSH(events->tallies, (struct jfr_tally){.kind = kind});
        if (choice->wanted.size)
            choice_offer(choice, name, *id);
        else if (*id == 0 || kind < events->tallies.at[choice->index].kind)
            choice->index = *id;
    }
    events->tallies.at[*id].samples = add_saturating(events->tallies.at[*id].samples, samples);
    return true;
}

bool jfr_events_add(struct jfr_events *events, uint32_t id, uint32_t node, wide_t weight,
                    struct unit unit, struct place place)
{
    struct jfr_tally *tally = &events->tallies.at[id];
    struct event *event = &tally->event;
    if (!unit_equal(event->unit, unit)) {
        tally->is_mixed |= event->inputs && !(event->unit.nanoseconds && unit.nanoseconds);
        if (tally->is_mixed)
            return true;
        if (!event_use(event, intern_get(&events->names, id), unit, place))
            return false;
    }
    if (weight > UINT64_MAX || (weight *= event_factor(event, unit)) > UINT64_MAX)
        return diag_error(place, SUM_TOO_LARGE);
    return event_add(event, node, (uint64_t)weight, place);
}

// Lists the ids of the events that are not picked, in the order of their kinds.
static size_t list_others(const struct jfr_events *events, uint32_t ids[LIMIT_COLUMNS])
{
    size_t count = 0;
    for (enum jfr_kind_id kind = 0; kind < JFR_KIND_COUNT; kind++)
        for (uint32_t id = 0; id < events->tallies.count; id++)
            if (events->tallies.at[id].kind == kind && id != events->choice.index)
                ids[count++] = id;
    return count;
}

static bool name_events(const struct jfr_events *events, const uint32_t *others, size_t count)
{
    struct buf list = {0};
    for (size_t i = 0; i < count; i++) {
        uint64_t samples = events->tallies.at[others[i]].samples;
        buf_printf(&list, "%s%.*s (%" PRIu64 " sample%s)", i ? ", " : "",
                   SPAN_SHOW(intern_get(&events->names, others[i])), samples, plural(samples));
    }
    size_t picked = events->choice.index;
    if (picked == SPAN_NONE)
        choice_refuse(&events->choice, NOWHERE, buf_string(&list));
    else if (count && !events->options->event && !events->options->all_events)
        diag_note("using the event %.*s; use --event to choose another: %s",
                  SPAN_SHOW(intern_get(&events->names, (uint32_t)picked)), buf_string(&list));
    buf_free(&list);
    return picked != SPAN_NONE;
}

// The loader drops an event that has fewer inputs than the first.
static struct event take_event(struct jfr_events *events, uint32_t id)
{
    struct jfr_tally *tally = &events->tallies.at[id];
    struct event event = tally->event;
    tally->event = (struct event){{0}};
    buf_set(&event.name, intern_get(&events->names, id));
    event.inputs = !tally->is_mixed && event.inputs;
    return event;
}

static void report_lost(const struct jfr_events *events, struct stack_tree *tree)
{
    uint64_t lost = events->lost_cpu_time;
    if (lost && events->tallies.at[events->choice.index].kind == JFR_CPU_TIME) {
        diag_warn(NOWHERE, "the JVM lost %" PRIu64 " sample%s of cpu-time", lost, plural(lost));
        tree->caveats.has[CAVEAT_INCOMPLETE] = true;
    } else if (lost && events->options->all_events) {
        diag_note("the JVM lost %" PRIu64 " sample%s of cpu-time", lost, plural(lost));
    }
}

bool jfr_events_finish(struct jfr_events *events, struct stack_tree *tree)
{
    uint32_t others[LIMIT_COLUMNS];
    size_t count = list_others(events, others);
    if (!name_events(events, others, count))
        return false;
    uint32_t picked = (uint32_t)events->choice.index;
    struct span name = intern_get(&events->names, picked);
    if (events->tallies.at[picked].is_mixed)
        return diag_error(NOWHERE,
                          "only some samples of %.*s have a known period; process the recordings "
                          "separately, or count samples with --unit samples",
                          SPAN_SHOW(name));
    if (!events->tallies.at[picked].event.inputs)
        return diag_error(NOWHERE, "the recording is cut off before the stacks of %.*s",
                          SPAN_SHOW(name));
    event_free(tree->events.at);
    tree->events.at[0] = take_event(events, picked);
    for (size_t i = 0; i < count && events->options->all_events; i++)
        VEC_PUSH(tree->events, take_event(events, others[i]));
    report_lost(events, tree);
    return true;
}

void jfr_events_free(struct jfr_events *events)
{
    for (size_t i = 0; i < events->tallies.count; i++)
        event_free(&events->tallies.at[i].event);
    free(events->tallies.at);
    intern_free(&events->names);
}
