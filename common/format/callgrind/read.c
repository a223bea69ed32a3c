#include "format/callgrind/read.h"

#include <inttypes.h>

#include "base/limit.h"
#include "format/callgrind/event.h"
#include "format/callgrind/parse.h"
#include "summary/from_graph.h"

// Callgrind has 21 events with all its simulations. Each takes a pass over the text.
enum { MOST_EVENTS = 32 };

// Where the graphs of one event go.
struct callgrind_column {
    struct reading *reading;
    struct buf event;
    struct unfolding unfolding;
};

struct callgrind_state {
    struct callgrind_reader readers[MOST_EVENTS];
    struct callgrind_column columns[MOST_EVENTS];
    size_t count;
};

static bool take_graph(void *context, struct call_graph *graph, struct place place)
{
    struct callgrind_column *column = context;
    const struct reading *reading = column->reading;
    struct unit own = graph->unit;
    format_prepare_graph(reading, graph);
    if (column->unfolding.options.further)
        graph->unit = own;
    return reading->summary ? summarize_graph(reading->summary, graph, NULL, place)
                            : unfold_graph(&column->unfolding, graph, place);
}

static void add_column(struct reading *reading, struct span event, struct unfold_options unfold)
{
    struct callgrind_state *state = reading->state;
    struct callgrind_column *column = &state->columns[state->count];
    *column = (struct callgrind_column){reading, .unfolding = {reading->tree, unfold}};
    buf_set(&column->event, event);
    state->readers[state->count++].options =
        (struct callgrind_options){event.size ? buf_string(&column->event) : NULL,
                                   take_graph,
                                   column,
                                   unfold.further,
                                   reading->identify,
                                   unfold.lines && !reading->summary};
}

// The events of the first file, and the column of the first that is not all zero, as far as the
// start of the file shows them.
static size_t survey(struct input *in, struct span *events)
{
    for (size_t size = 4096;; size *= 16) {
        struct span head = input_peek(in, size);
        size_t first = event_survey(head, events);
        if (first == 0 || head.size < size)
            return first == SPAN_NONE ? 0 : first;
        if (size >= LIMIT_PROBE)
            return 0;
    }
}

static void choose_columns(struct input *in, struct reading *reading)
{
    const struct read_options *options = reading->options;
    struct span events, wanted = span_of(options->event ? options->event : ""), chosen = wanted;
    size_t first = survey(in, &events), count = 0;
    struct span rest = events;
    for (struct span name; (name = span_word(&rest)).size; count++)
        if (!options->event && first && count == first)
            wanted = name;
    if (wanted.size && !options->event)
        format_note_default_event(wanted);
    event_find(events, wanted, true, &chosen);
    struct unfold_options unfold = format_unfold_options(options);
    add_column(reading, wanted, unfold);
    // The further events share one more budget.
    unfold.further = true;
    unfold.calls = false;
    unfold.budget /= MAX(count, 1);
    if (options->all_events && count > MOST_EVENTS)
        diag_note("left out the events beyond the limit of %d; use --event to select one of them",
                  MOST_EVENTS);
    const struct callgrind_state *state = reading->state;
    for (struct span name;
         options->all_events && state->count < MOST_EVENTS && (name = span_word(&events)).size;)
        if (!span_equal(name, chosen))
            add_column(reading, name, unfold);
}

static bool read_runs(struct input *in, struct reading *reading)
{
    struct callgrind_state *state = reading->state;
    if (state->count == 0)
        choose_columns(in, reading);
    return callgrind_parse(in, state->readers, state->count, &reading->tree->caveats);
}

static bool finish(struct reading *reading)
{
    struct callgrind_state *state = reading->state;
    for (size_t i = 0; i < state->count; i++) {
        if (i > 0 && state->readers[i].negative)
            diag_note("treated %" PRIu64 " negative cost%s of %s as 0", state->readers[i].negative,
                      plural(state->readers[i].negative), state->readers[i].options.event);
        if (!unfold_finish(&state->columns[i].unfolding))
            return false;
    }
    return true;
}

static void free_state(void *context)
{
    struct callgrind_state *state = context;
    for (size_t i = 0; i < state->count; i++) {
        callgrind_reader_free(&state->readers[i]);
        unfold_free(&state->columns[i].unfolding);
        buf_free(&state->columns[i].event);
    }
}

static bool list_events(struct input *in, struct intern *names)
{
    struct callgrind_reader reader = {.events = *names};
    bool ok = callgrind_parse(in, &reader, 1, &(struct caveats){0});
    *names = reader.events;
    reader.events = (struct intern){0};
    callgrind_reader_free(&reader);
    return ok;
}

// Whatever a program has printed before it.
static bool has_marker(struct span head)
{
    size_t at = span_find(head, CALLGRIND_MARKER);
    return at != SPAN_NONE && span_contains(span_from(head, at), "\nversion:");
}

static bool is_header(struct span line, struct span rest)
{
    (void)rest;
    line = span_trim(line);
    // pprof's threadz profiles have "creator:" before a list of addresses.
    return (span_starts(line, "creator: ") && !span_starts(line, "creator: 0x")) ||
           (span_starts(line, "events:") && !span_contains(line, ";"));
}

const struct format callgrind_format = {
    .name = "callgrind",
    .description = "a callgrind profile",
    .advice = "if the program closes its stdout, run valgrind with "
              "--callgrind-out-file=/dev/fd/3 ./prog 3>&1 >&2",
    .lines_advice = "compile the program with -g, and record it with cg-record --lines",
    .converter = "cg2collapsed",
    .probe = has_marker,
    .probe_line = is_header,
    .follows_output = true,
    .has_graphs = true,
    .state_size = sizeof(struct callgrind_state),
    .read = read_runs,
    .finish = finish,
    .free = free_state,
    .list_events = list_events,
};
