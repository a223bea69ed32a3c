// What a command wants of callgrind files, and the handing over of each finished run.
#ifndef FORMAT_CALLGRIND_READER_H
#define FORMAT_CALLGRIND_READER_H

#include "format/callgrind/fork_detect.h"
#include "format/callgrind/run.h"

// The caller sets the first three fields and zeroes the rest.
struct callgrind_reader {
    // The event to count: its name, or a unique prefix in any case. NULL picks the first.
    const char *event;
    // Called at the end of each run; the graph is freed on return. With NULL, the reader only
    // collects `events`.
    bool (*take)(const struct call_graph *graph, struct place place, void *context);
    void *context;

    struct intern events; // all that the inputs have named
    struct buf chosen;    // the event's full name, which the first run fixes for the rest
    struct fork_detect forks;
};

// Gives a run of `in` that has records to `take`, and warns of its damage. Fails on a missing
// event, past a limit, and if `take` does.
bool callgrind_reader_take(struct callgrind_reader *reader, struct callgrind_run *run,
                           struct input *in);

void callgrind_reader_free(struct callgrind_reader *reader);

#endif
