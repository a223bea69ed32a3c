// Under Valgrind, a forked child inherits its parent's counters, so both profiles hold the work
// before the fork. They are sums, in which that cannot be told from the same work done after it. So
// it is not taken out, but warned of.
#ifndef FORMAT_CALLGRIND_KIN_H
#define FORMAT_CALLGRIND_KIN_H

#include "base/diag.h"
#include "graph/call_graph.h"

// The last run of one command.
struct callgrind_relative {
    uint64_t pid, total;
};

// The runs so far that have called fork. It starts zeroed.
struct callgrind_kin {
    struct intern commands, names;
    VEC(struct callgrind_relative) relatives; // by command
    struct idmap cost_ids;                    // by name and command
    VEC(uint64_t) costs;                      // the most self cost that one run had there
};

// Takes a run that was counted from the start of its program. Warns, blaming `place`, if it and an
// earlier one of the same command have called fork.
void callgrind_kin_check(struct callgrind_kin *kin, const struct call_graph *graph,
                         struct place place);

void callgrind_kin_free(struct callgrind_kin *kin);

#endif
