#include "format/rprof/tally.h"

#include "base/text/choice.h"
#include "stacks/about.h"

static const char *const event_names[RPROF_EVENTS] = {EVENT_TIME, "samples", "memory"};

bool rprof_tally_choose_event(struct rprof_tally *tally)
{
    const struct read_options *options = tally->reading->options;
    struct choice choice = choice_begin_option(options->event);
    for (size_t event = 0; event < RPROF_EVENTS; event++)
        choice_offer(&choice, span_of(event_names[event]), event);
    if (choice.index == SPAN_NONE)
        return choice_refuse(&choice, tally->in->place, "time, samples, memory");
    tally->wanted = options->event ? (enum rprof_event)choice.index : RPROF_EVENTS;
    return true;
}

static struct unit unit_of(const struct rprof_tally *tally, enum rprof_event event)
{
    return rprof_run_unit(tally->run, event, tally->reading->options->microseconds);
}

static bool find_columns(struct rprof_tally *tally)
{
    struct stack_tree *tree = tally->reading->tree;
    struct place place = tally->in->place;
    bool has_header = tally->run->has_header;
    enum rprof_event first = tally->wanted != RPROF_EVENTS ? tally->wanted
                             : has_header                  ? RPROF_TIME
                                                           : RPROF_MEMORY;
    if (!unit_is_known(unit_of(tally, first)))
        return diag_error(
            place, "%s",
            first == RPROF_MEMORY
                ? "this run has no memory data; record it with Rprof(memory.profiling=TRUE)"
            : has_header
                ? "the sampling interval is 0, so there are no times; count samples instead"
                : "Rprofmem does not record time; count memory or samples instead");
    for (enum rprof_event event = 0; event < RPROF_EVENTS; event++) {
        struct span name = span_of(event_names[event]);
        struct unit unit = unit_of(tally, event);
        size_t *column = &tally->columns[event];
        *column = event == first ? 0 : SPAN_NONE;
        if (*column && tally->reading->options->all_events && unit_is_known(unit))
            *column = stack_tree_further_event(tree, name);
        if (*column != SPAN_NONE && !event_use(&tree->events.at[*column], name, unit, place))
            return false;
    }
    intern_add(&tree->headers, span_of(has_header ? ABOUT_RPROF : ABOUT_RPROFMEM));
    return tally->has_columns = true;
}

static uint64_t value_of(const struct rprof_tally *tally, enum rprof_event event, uint64_t bytes)
{
    const struct event *column = &tally->reading->tree->events.at[tally->columns[event]];
    return event == RPROF_MEMORY ? bytes
           : event == RPROF_TIME ? event_factor(column, (struct unit){tally->run->interval * 1000})
                                 : 1;
}

bool rprof_tally_add(struct rprof_tally *tally, struct rprof_count sample, bool crosses)
{
    if (crosses && tally->has_pieces) {
        rprof_tally_drop_piece(tally);
        return true;
    }
    if (crosses)
        VEC_PUSH(tally->crossings, sample);
    if (!tally->has_columns && !find_columns(tally))
        return false;
    tally->samples++;
    for (enum rprof_event event = 0; event < RPROF_EVENTS; event++) {
        size_t column = tally->columns[event];
        if (column != SPAN_NONE &&
            !stack_tree_add(tally->reading->tree, column, sample.stack,
                            value_of(tally, event, sample.bytes), tally->in->place))
            return false;
    }
    return true;
}

void rprof_tally_drop_piece(struct rprof_tally *tally)
{
    tally->in->damaged |= tally->run->has_header || tally->samples;
    diag_warn_loss(tally->in->place, (struct loss){"left out # partial line(s)", 1},
                   "some lines are garbled, perhaps because R was killed or forked workers shared "
                   "the file; give each worker its own file");
}

void rprof_tally_distrust_crossings(struct rprof_tally *tally)
{
    tally->has_pieces = true;
    for (; tally->crossings.count; tally->crossings.count--) {
        struct rprof_count sample = VEC_LAST(tally->crossings);
        for (enum rprof_event event = 0; event < RPROF_EVENTS; event++) {
            if (tally->columns[event] == SPAN_NONE)
                continue;
            struct event *column = &tally->reading->tree->events.at[tally->columns[event]];
            *event_slot(column, sample.stack) -= value_of(tally, event, sample.bytes);
            column->total -= value_of(tally, event, sample.bytes);
        }
        rprof_tally_drop_piece(tally);
    }
}

void rprof_tally_end_run(struct rprof_tally *tally)
{
    tally->has_columns = false;
    tally->crossings.count = 0;
}

void rprof_tally_free(struct rprof_tally *tally)
{
    free(tally->crossings.at);
}
