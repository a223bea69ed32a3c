// A file holds runs: the profiles of processes, each with ids of its own. A run holds parts, one
// for each dump and thread, which share its ids. A run is handed over when it ends, since only then
// is it known to be a profile and not the program's own output.
#ifndef FORMAT_CALLGRIND_RUNS_H
#define FORMAT_CALLGRIND_RUNS_H

#include "format/callgrind/fork_detect.h"
#include "format/callgrind/run.h"

struct callgrind_options {
    // The event to count: its name, or a unique prefix in any case. NULL picks the first.
    const char *event;
    // Called at the end of each run; the graph is freed on return. With NULL, the reader only
    // collects `events`.
    bool (*take)(void *context, struct call_graph *graph, struct place place);
    void *context;
    // Another reader says what is wrong, and a run without the event is passed over.
    bool is_further;
    const char *(*identify)(struct span line); // as in struct reading
    bool lines;                                // the graphs are to have self costs by line
};

// Reads one event of any number of files. It starts as {options}.
struct callgrind_reader {
    struct callgrind_options options;

    struct intern events; // all that the inputs have named
    struct buf chosen;    // the event's full name, which the first run fixes for the rest
    uint64_t negative;    // costs that were counted as 0
    struct fork_detect forks;
};

void callgrind_reader_free(struct callgrind_reader *reader);

// Instructions, and then the heap's.
enum { RECORDER_EVENTS = 1 + HEAP_EVENT_COUNT };

// The runs of one file. It starts as {reader, in}.
struct callgrind_runs {
    struct callgrind_reader *reader;
    struct input *in;

    struct callgrind_header header; // gathered since the last body
    struct callgrind_run run;
    bool failed;        // and an error has been printed
    bool found;         // a run has been handed over
    bool saw_idle_part; // a run had no records
    bool interrupted;   // a run began before the one ahead of it had ended

    // Of the runs that cg-record wrote.
    bool has_recording, lacks_heap;
    size_t recorded_column;
    uint64_t recorded; // their cost
};

// Acts on the header gathered: goes on with the run, or starts a part or another run. False, in
// silence, if there is nothing for a body to belong to.
bool callgrind_runs_apply_header(struct callgrind_runs *runs);

// Hands over a PHP process that has ended, and begins the next one that wrote to its file. Fails as
// callgrind_parse does.
bool callgrind_runs_fork(struct callgrind_runs *runs);

// Hands over the last run, and frees all. `in_body` says that no header has followed it.
void callgrind_runs_end(struct callgrind_runs *runs, bool in_body);

#endif
