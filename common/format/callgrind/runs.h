// A file holds runs: the profiles of processes, each with ids of its own. A run holds parts, one
// for each dump and thread, which share its ids. A run is handed over when it ends, since only then
// is it known to be a profile and not the program's own output.
#ifndef FORMAT_CALLGRIND_RUNS_H
#define FORMAT_CALLGRIND_RUNS_H

#include "format/callgrind/reader.h"

// The caller sets the first two fields and zeroes the rest.
struct callgrind_runs {
    struct callgrind_reader *reader;
    struct input *in;

    struct callgrind_header header; // gathered since the last body
    struct callgrind_run run;
    bool failed;        // and an error has been printed
    bool found;         // a run has been handed over
    bool saw_idle_part; // a run had no records
    bool interrupted;   // a run began before the one ahead of it had ended
};

// Acts on the header gathered: goes on with the run, or starts a part or another run. False, in
// silence, if there is nothing for a body to belong to.
bool callgrind_runs_apply_header(struct callgrind_runs *runs);

// Hands over a PHP process that has ended, and begins the next one that wrote to its file. Fails as
// callgrind_read does.
bool callgrind_runs_fork(struct callgrind_runs *runs);

// Hands over the last run, and frees all. `in_body` says that no header has followed it.
void callgrind_runs_end(struct callgrind_runs *runs, bool in_body);

#endif
