// What the loader knows of a format. Each one's read.h gives such a structure.
#ifndef FORMAT_FORMAT_H
#define FORMAT_FORMAT_H

#include "base/cli.h"
#include "graph/unfold.h"
#include "summary/summary.h"

// How many counts the lines of collapsed stacks have.
enum read_counts {
    READ_COUNTS_REFUSE_TWO, // as it seems, and a differential is an error
    READ_COUNTS_AUTO,       // as it seems
    READ_COUNTS_ONE,
    READ_COUNTS_TWO,
};

// What a tool wants of a profile. Zeroed, that is the default event, by function.
struct read_options {
    const char *event; // as the user typed it, or NULL
    struct unit unit;  // if it is known, that of all weights, whatever the input says
    bool all_events;   // the others follow the chosen one
    bool calls, threads;
    bool lines;      // and which frames are inlined
    bool names_only; // namesakes need not stay apart
    uint64_t budget; // bytes of text that estimated stacks aim under; 0 for the usual

    // For one format each.
    enum read_counts counts;
    struct cli_words only; // fxprof: shell patterns for the threads to keep; none keeps all
    bool modules;          // nimprof: name frames as "find [system]"
    bool by_samples;       // perf: count samples, and not their periods
    bool marked;           // perf: end kernel frames in _[k], and JIT frames in _[j]
    bool by_label;         // pprof: the lines or threads are shown, so subtract from each apart
    bool plain_names;      // R: "_" for ".", and "gc" for "<GC>"
    bool microseconds;     // R: for times, in place of the interval
};

// The reading of all inputs that have one format.
struct reading {
    const struct read_options *options;
    struct stack_tree *tree; // which no other format adds to
    void *state;             // the format's own; it starts zeroed
    // If it is not NULL, call graphs are summed here, which is exact, and do not become stacks.
    struct summary *summary;

    // Gets each call graph first; may be NULL.
    void (*demangle)(void *demangler, struct call_graph *graph);
    void *demangler;
    // Describes the format that a line is a sign of, or returns NULL; may be NULL.
    const char *(*identify)(struct span line);
};

// For readers of call graphs: how those are to become stacks, and what is done to each before.
static inline struct unfold_options format_unfold_options(const struct read_options *options)
{
    return (struct unfold_options){false,
                                   options->threads,
                                   options->lines,
                                   options->calls,
                                   options->names_only,
                                   options->budget ? options->budget : UNFOLD_USUAL_BUDGET};
}

static inline void format_prepare_graph(const struct reading *reading, struct call_graph *graph)
{
    if (reading->demangle)
        reading->demangle(reading->demangler, graph);
    if (unit_is_known(reading->options->unit))
        graph->unit = reading->options->unit;
}

// For a reader whose default is the first event that is not all zero, where that is not the first.
static inline void format_note_default_event(struct span name)
{
    diag_note("using the event %.*s, the first that has any cost", SPAN_SHOW(name));
}

struct format {
    const char *name;        // for --format
    const char *description; // as in "this is not ..."
    const char *advice;      // for input that is not in it, or else for one that has no reader
    // For a profile without the lines, or the threads, that the user asks for; may be NULL.
    const char *lines_advice, *threads_advice;
    const char *converter; // the tool for just this format; may be NULL

    // Either may be NULL. The first gets the start of an input. The second gets each line there
    // that is no collapsed stack, with all that follows it.
    bool (*probe)(struct span head);
    bool (*probe_line)(struct span line, struct span rest);
    bool probe_is_weak;   // a program's own output could pass it
    bool begins_at_probe; // the loader skips all before the line that passes
    bool follows_output;  // the reader skips any amount of a program's own output
    bool lacks_stacks;    // it can be read only into a summary, and only on its own
    bool has_graphs;      // the reader gives each to format_prepare_graph
    bool has_one_event;   // the loader holds --event against it, and the reader need not

    size_t state_size;
    // Adds one input. Damage that leaves the rest usable gives a warning. Where there is no profile
    // it returns input_reject.
    bool (*read)(struct input *in, struct reading *reading);
    bool (*finish)(struct reading *reading); // after the last input; may be NULL
    void (*free)(void *state);               // all that the state holds; may be NULL
    // Reads an input only for the names of its events. NULL if reading all of them does as well.
    bool (*list_events)(struct input *in, struct intern *names);
};

#endif
