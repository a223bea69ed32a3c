// An interval tree: a set of ranges of addresses, in which those that overlap a range are found in
// logarithmic time. A Go program may have a hundred thousand stacks.
#ifndef VALGRIND_INTERVALS_H
#define VALGRIND_INTERVALS_H

#include <stdint.h>

// Its owner sets the two ends, which both belong to it, and leaves them alone while it is in a set.
struct interval {
    uintptr_t low, high;

    uintptr_t highest; // in its subtree
    struct interval *parent, *children[2];
};

// It starts zeroed, and owns no memory.
struct intervals {
    struct interval *root;
};

void intervals_add(struct intervals *set, struct interval *interval);

void intervals_remove(struct intervals *set, struct interval *interval);

// Of those that overlap `low` to `high`, the one that starts lowest, or NULL.
struct interval *intervals_first(const struct intervals *set, uintptr_t low, uintptr_t high);

// The next such after `interval`, which must be in the set, or NULL.
struct interval *intervals_next(const struct interval *interval, uintptr_t low, uintptr_t high);

#endif
