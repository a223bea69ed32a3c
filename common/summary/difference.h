// The costs of each function in two profiles, side by side.
#ifndef SUMMARY_DIFFERENCE_H
#define SUMMARY_DIFFERENCE_H

#include "summary/summary.h"

// The indexes of all pairs here.
enum { DIFFERENCE_OLD, DIFFERENCE_NEW };

struct difference_function {
    struct span name; // with a NUL after it; it lives as long as the difference
    uint64_t self[2], inclusive[2];
};

struct difference_options {
    bool scaled;       // the new costs are scaled so that the totals are equal
    bool by_inclusive; // and not by self cost
};

// What the two summaries are to start with.
#define DIFFERENCE_SUMMARY                                                                         \
    ((struct summary){{.without_links = true, .by_stable_name = true, .allows_zero = true}})

// It starts as {options, {DIFFERENCE_SUMMARY, DIFFERENCE_SUMMARY}}.
struct difference {
    struct difference_options options;
    struct summary summaries[2]; // unscaled

    VEC(struct difference_function) functions; // the largest change first
    uint64_t totals[2];
    uint64_t old_weight;    // the cost that a weight of 1 in the old input has become
    struct caveats caveats; // of both
};

// Brings the finished summaries to one unit, and compares them. Messages call them by `names`.
// Fails on one without weight, and as event_match does. Either way, call difference_free.
bool difference_make(struct difference *difference, const char *const names[2]);

// Leaves out the functions whose self and inclusive costs both changed by less than `least`.
void difference_drop_under(struct difference *difference, uint64_t least);

void difference_free(struct difference *difference);

// The event of all costs.
static inline const struct event *difference_event(const struct difference *difference)
{
    return &difference->summaries[DIFFERENCE_OLD].event;
}

// From a cost of the new tree to one of the difference.
static inline struct scaler difference_scaler(const struct difference *difference)
{
    return difference->options.scaled
               ? scaler_make(difference->summaries[DIFFERENCE_OLD].event.total,
                             difference->summaries[DIFFERENCE_NEW].event.total)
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
