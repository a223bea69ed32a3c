// Limits on how much a profile may have grown, as users write them:
//
//     2%               the total, by a share of its old cost
//     500              by this many of the old input's weights
//     20ms             by this time
//     10%:Shop.tax     any of those, for the inclusive cost of each function that a pattern picks
#ifndef SUMMARY_GATE_H
#define SUMMARY_GATE_H

#include "base/text/decimal.h"
#include "summary/difference.h"

// Zeroed, it is nothing.
struct gate_amount {
    enum { GATE_WEIGHT, GATE_PERCENT, GATE_NANOSECONDS } kind;
    struct decimal number;
    struct span text; // as it was written
};

struct gate_limit {
    struct gate_amount amount;
    const char *pattern; // or NULL for the total
};

// It starts zeroed, and borrows the texts that it is given.
struct gate {
    VEC(struct gate_limit) limits;
    struct gate_amount least; // a smaller change counts as none; a share is one of the old total

    uint64_t least_change; // that, once the gate has been checked
    struct buf breaches;   // a line for each
};

// These two exit with a usage error on a text that is none of the above. Where the profiles are to
// be `scaled`, so does a limit on the total, which would always hold.
void gate_add_limit(struct gate *gate, const char *text, bool scaled);
void gate_set_least(struct gate *gate, const char *text);

// Finds the breaches. Fails if a limit cannot be checked: a profile is incomplete, its pattern
// picks no function, or it is a time and the costs are not.
bool gate_check(struct gate *gate, const struct difference *difference);

// Prints the breaches as errors, and says whether there are any.
bool gate_print_breaches(const struct gate *gate);

void gate_free(struct gate *gate);

#endif
