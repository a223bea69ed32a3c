// Brings a stack tree within the limits of a snapshot, keeping its total.
#ifndef FORMAT_NPS_FIT_H
#define FORMAT_NPS_FIT_H

#include "stacks/tree.h"

// In microseconds. At their default width, the columns of VisualVM's hot spots hold eight digits of
// milliseconds, and drop the first of any more.
#define NPS_LONGEST_SHOWN UINT64_C(99999999499)

struct nps_options {
    uint64_t max_depth; // at least 3
    enum stack_threads threads;
    uint64_t timestamp; // in seconds
};

// Drops suffixes such as "_[j]", reduces a tree that is too large for VisualVM, shortens stacks
// that are too deep and folds the methods that are too many, and says so but for the first. Node
// ids change.
void nps_fit_shape(struct stack_tree *tree, const struct nps_options *options);

// The nanoseconds that one weight is shown as. A snapshot holds only times.
static inline uint64_t nps_weight_time(const struct stack_tree *tree)
{
    return tree->events.at->unit.nanoseconds ? tree->events.at->unit.nanoseconds : 1000000;
}

// Turns weights into microseconds whose sum fits a snapshot's times, and VisualVM's columns too if
// they are not known to be times. That may take multiplying them by 10 to the power `*shift`.
struct scaler nps_fit_times(const struct stack_tree *tree, int *shift);

#endif
