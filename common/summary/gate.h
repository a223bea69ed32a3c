// Limits on how much a profile may have grown, as users write them:
//
//     2%               the total, by a share of its old cost
//     500              by this many of the old input's weights
//     20ms             by this time
//     1MiB             by this many bytes
//     10%:Shop.tax     any of those, for the inclusive cost of each function that a pattern picks
#ifndef SUMMARY_GATE_H
#define SUMMARY_GATE_H

#include "base/text/decimal.h"
#include "summary/difference.h"

// Zeroed, it is nothing.
struct gate_amount {
    enum { GATE_WEIGHT, GATE_PERCENT, GATE_NANOSECONDS, GATE_BYTES } kind;
    struct decimal number;
    struct span text; // as it was written
};

struct gate_breach {
    struct difference_cost cost; // the total, or the function's inclusive cost
    uint64_t excess;             // of its growth over the limit
    // For the total, the function whose self cost grew most.
    struct difference_function function;
    size_t rank; // in the difference
};

struct gate_limit {
    const char *text; // as it was written
    struct gate_amount amount;
    const char *pattern; // or NULL for the total
    // The largest excess first. A caller shares its callee's growth but is allowed more, so this
    // puts the cause before the functions that merely call it.
    VEC(struct gate_breach) breaches;
};

// It starts zeroed, and borrows the texts that it is given.
struct gate {
    VEC(struct gate_limit) limits; // those on functions first, as they say more
    struct gate_amount least; // a smaller change counts as none; a share is one of the old total
    bool ignores_new;         // functions that the old profile lacks are over no limit

    // Once the gate has been checked:
    uint64_t least_change;
    size_t exceeded; // limits
};

// These two exit with a usage error on a text that is none of the above. Where the profiles are to
// be `scaled`, so does a limit on the total, which would always hold.
void gate_add_limit(struct gate *gate, const char *text, bool scaled);
void gate_set_least(struct gate *gate, const char *text);

// Fails, saying what to do, if the profile that messages call `name` is incomplete.
bool gate_check_whole(const struct caveats *caveats, const char *name);

// Finds the breaches. Fails, saying what to do, if a limit cannot be decided: a profile is
// incomplete, the two runs ended differently, its function's cost is approximate or its
// function is gone, or it is a time or a size and the costs are not.
bool gate_check(struct gate *gate, const struct difference *difference, const char *const names[2]);

void gate_free(struct gate *gate);

#endif
