// The costs of each function in two profiles, side by side.
#ifndef SUMMARY_DIFFERENCE_H
#define SUMMARY_DIFFERENCE_H

#include "stacks/tree.h"
#include "summary/summary.h"

// The indexes of all pairs here.
enum { DIFFERENCE_OLD, DIFFERENCE_NEW };

struct difference_function {
    struct span name; // with a NUL after it; it lives as long as the difference
    uint64_t self[2], inclusive[2];
};

// The caller sets the first two fields and zeroes the rest.
struct difference {
    bool scaled;       // the new costs are scaled so that the totals are equal
    bool by_inclusive; // and not by self cost

    VEC(struct difference_function) functions; // the largest change first
    uint64_t totals[2];
    uint64_t old_weight;         // the cost that a weight of 1 in the old input has become
    struct summary summaries[2]; // unscaled; both have the unit of all costs
};

// Brings the trees to one unit and to labels that match across builds, and compares them. Messages
// call them by `names`. Fails on a tree without weight, and as stack_weight_match does. Either way,
// call difference_free.
bool difference_make(struct difference *difference, struct stack_tree trees[2],
                     const char *const names[2]);

// Leaves out the functions whose self and inclusive costs both changed by less than `least`.
void difference_drop_under(struct difference *difference, uint64_t least);

void difference_free(struct difference *difference);

// The summary to ask for the event, the unit and the decimals of all costs.
static inline const struct summary *difference_old(const struct difference *difference)
{
    return &difference->summaries[DIFFERENCE_OLD];
}

// From a cost of the new tree to one of the difference.
static inline struct scaler difference_scaler(const struct difference *difference)
{
    return difference->scaled ? scaler_make(difference->summaries[DIFFERENCE_OLD].total,
                                            difference->summaries[DIFFERENCE_NEW].total)
                              : scaler_make(1, 1);
}

// By how much the new cost exceeds the old, or 0.
static inline uint64_t difference_growth(const uint64_t costs[2])
{
    return costs[DIFFERENCE_NEW] - MIN(costs[DIFFERENCE_OLD], costs[DIFFERENCE_NEW]);
}

// In either direction.
static inline uint64_t difference_change(const uint64_t costs[2])
{
    return MAX(costs[0], costs[1]) - MIN(costs[0], costs[1]);
}

// Adds the change in percent of the old cost, as in "+2.5%", or "new" or "gone".
void difference_add_percent(struct buf *out, const uint64_t costs[2]);

#endif
