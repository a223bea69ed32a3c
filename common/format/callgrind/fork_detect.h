// Under Valgrind, a forked child inherits its parent's counters, so both profiles hold the work
// before the fork. They are sums, in which that cannot be told from the same work done after it. So
// it is not taken out, but warned of.
#ifndef FORMAT_CALLGRIND_FORK_DETECT_H
#define FORMAT_CALLGRIND_FORK_DETECT_H

#include "base/diag.h"
#include "graph/call_graph.h"

// The last run of one command.
struct fork_detect_run {
    uint64_t pid, total;
};

// The runs so far that have called fork. It starts zeroed.
struct fork_detect {
    struct intern commands, names;
    VEC(struct fork_detect_run) last_runs; // by command
    struct idmap cost_ids;                 // by name and command
    VEC(uint64_t) costs;                   // the most self cost that one run had there
};

// Takes a run that was counted from the start of its program. Warns, blaming `place`, if it and an
// earlier one of the same command have called fork.
void fork_detect_check(struct fork_detect *forks, const struct call_graph *graph,
                       struct place place);

void fork_detect_free(struct fork_detect *forks);

#endif
