// What is known to be inexact about a profile. It goes with the profile from its reader, through
// every filter, to every view. That a profiler works by sampling is no caveat.
#ifndef STACKS_CAVEATS_H
#define STACKS_CAVEATS_H

#include "base/text/buf.h"

enum caveat {
    CAVEAT_SAMPLED,    // stacks were dropped to fit a budget
    CAVEAT_ESTIMATED,  // stacks were guessed from a call graph
    CAVEAT_INCOMPLETE, // the input was cut off or damaged, or part of the run was not recorded
    CAVEAT_COUNT
};

// How the recorded command ended.
struct command_end {
    enum { COMMAND_UNKNOWN, COMMAND_EXITED, COMMAND_SIGNALLED } kind;
    uint64_t number; // its status, or the signal
};

static inline bool command_end_is_failure(struct command_end end)
{
    return end.kind == COMMAND_SIGNALLED || end.number != 0;
}

// Adds what the command did, as in "exited with status 1".
void command_end_describe(struct buf *out, struct command_end end);

// It starts zeroed, which is none.
struct caveats {
    bool has[CAVEAT_COUNT];
    bool moves_self; // sampling or estimating has touched self costs too
    uint64_t grain;  // of the sample, in whole units of the first event; 0 if it had none
    struct command_end end;
    uint64_t failed_children; // the command's other processes that did; known only with its end
};

// "sampled", "estimated" and "incomplete".
extern const char *const caveat_names[CAVEAT_COUNT];

// Whether inclusive costs, and the costs of calls, are approximate.
static inline bool caveats_move_inclusive(const struct caveats *caveats)
{
    return caveats->has[CAVEAT_SAMPLED] || caveats->has[CAVEAT_ESTIMATED];
}

// Takes note that cost has been moved between functions by the stacks that it is in.
static inline void caveats_note_regrouping(struct caveats *caveats)
{
    caveats->moves_self |= caveats_move_inclusive(caveats);
}

// Adds those of another part of the profile. Of two ends, the first failure is kept.
void caveats_merge(struct caveats *caveats, const struct caveats *more);

// Adds a sentence for each caveat, and for processes that failed. Each is a line that begins with
// `prefix`.
void caveats_describe(struct buf *out, const struct caveats *caveats, const char *prefix);

// Prints those sentences as notes.
void caveats_print(const struct caveats *caveats);

#endif
