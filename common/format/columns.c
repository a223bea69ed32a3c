#include "format/columns.h"

#include <inttypes.h>

#include "base/text/choice.h"

static bool refuse(const struct choice *choice, const struct column *columns, size_t count,
                   struct place place)
{
    struct buf names = {0};
    for (size_t i = 0; i < count; i++)
        buf_printf(&names, "%s%.*s", i ? ", " : "", SPAN_SHOW(columns[i].name));
    choice_refuse(choice, place, buf_string(&names));
    buf_free(&names);
    return false;
}

bool columns_choose(const struct reading *reading, struct column *columns, size_t count,
                    size_t usual, struct place place)
{
    struct stack_tree *tree = reading->tree;
    struct choice choice = choice_begin_option(reading->options->event);
    for (size_t i = 0; i < count; i++) {
        choice_offer(&choice, columns[i].name, i);
        if (span_equal(columns[i].name, buf_span(&tree->events.at->name)))
            usual = i;
    }
    size_t chosen = reading->options->event ? choice.index : usual;
    if (chosen == SPAN_NONE)
        return refuse(&choice, columns, count, place);
    for (size_t i = 0; i < count; i++) {
        struct column *column = &columns[i];
        column->event = i == chosen ? 0
                        : reading->options->all_events
                            ? stack_tree_further_event(tree, column->name)
                            : SPAN_NONE;
        if (column->event != SPAN_NONE &&
            !event_use(&tree->events.at[column->event], column->name, column->unit, place))
            return false;
    }
    return true;
}

void columns_advise(const struct stack_tree *tree)
{
    const struct event *event = tree->events.at;
    if (event->inputs > 1 && span_starts(buf_span(&event->name), heap_event_name(HEAP_PEAK)))
        diag_note("added up the peaks of %" PRIu64
                  " runs, although they may have occurred at different times",
                  event->inputs);
}
