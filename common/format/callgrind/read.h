// The one reader of callgrind files, whatever wrote them.
#ifndef FORMAT_CALLGRIND_READ_H
#define FORMAT_CALLGRIND_READ_H

#include "base/input.h"
#include "graph/call_graph.h"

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
};

// Reads every run of `in` for `reader`, a struct callgrind_reader. Damage that leaves records
// usable gives a warning. Fails on input without a profile (but for one of several files that is
// empty or idle), on a missing event, past a limit, and if `take` does.
bool callgrind_read(struct input *in, void *reader);

void callgrind_reader_free(struct callgrind_reader *reader);

#endif
