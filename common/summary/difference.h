// The costs of each function in two profiles, side by side.
#ifndef SUMMARY_DIFFERENCE_H
#define SUMMARY_DIFFERENCE_H

#include "stacks/tree.h"
#include "summary/match.h"

// The indexes of all pairs here.
enum { DIFFERENCE_OLD, DIFFERENCE_NEW };

// A sampled cost is a count of grains, so its variance is at most about the cost times the grain.
// Of Lean's 21,000 functions, in budgets from 2 to 100 MB, none was off by 3 standard deviations.
#define SAMPLING_DEVIATIONS 4.0

// One cost, in both profiles.
struct difference_cost {
    uint64_t in[2];
    bool is_uncertain; // it has changed by no more than sampling could explain
};

// Its spans have a NUL after them, and live as long as the difference.
struct difference_function {
    struct span label; // its name; with namesakes, also its file or object, as in "run (a.py)"
    uint32_t match;    // an index in the matching
    bool is_in[2];
    struct difference_cost self, inclusive;
};

struct difference_options {
    bool scaled;       // the new costs are scaled so that the totals are equal
    bool by_inclusive; // and not by self cost
};

// What a summary is to start with, if it is to be compared.
#define DIFFERENCE_SUMMARY                                                                         \
    ((struct summary){{.without_links = true, .by_stable_name = true, .allows_zero = true}})

// It starts as {options, {DIFFERENCE_SUMMARY, DIFFERENCE_SUMMARY}}.
struct difference {
    struct difference_options options;
    struct summary summaries[2]; // unscaled

    VEC(struct difference_function) functions; // the largest change first
    size_t uncertain; // functions that were dropped since sampling could explain their changes
    struct difference_cost total;
    uint64_t old_weight;    // the cost that a weight of 1 in the old input has become
    struct caveats caveats; // of both

    struct matching matching;
    struct arena labels;
};

// Brings the finished summaries to one unit, and compares them. Messages call them by `names`.
// Fails on one without weight, and as event_match does. Either way, call difference_free.
bool difference_make(struct difference *difference, const char *const names[2]);

// Makes the new one of the trees that were summed a differential, with the stacks of both. Each
// frame gets its function's label, and no position. Call it before any function is dropped. Fails
// as event_match does.
bool difference_merge_stacks(struct difference *difference, struct stack_tree *const trees[2]);

// Leaves out the functions whose self and inclusive costs both changed by less than `least`, and
// those whose only changes are uncertain.
void difference_drop_under(struct difference *difference, uint64_t least);

void difference_free(struct difference *difference);

// The name, and the file or the object.
static inline struct function difference_identity(const struct difference *difference,
                                                  const struct difference_function *function)
{
    return difference->matching.matches.at[function->match].function;
}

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

// In either direction; 0 if it is uncertain.
static inline uint64_t difference_change(struct difference_cost cost)
{
    return cost.is_uncertain ? 0 : MAX(cost.in[0], cost.in[1]) - MIN(cost.in[0], cost.in[1]);
}

// The change if the new cost exceeds the old, or else 0.
static inline uint64_t difference_growth(struct difference_cost cost)
{
    return cost.in[DIFFERENCE_NEW] > cost.in[DIFFERENCE_OLD] ? difference_change(cost) : 0;
}

#endif
