// A profile of the change between two moments, such as Go's heap?seconds=N, has negative values.
// A tree has none, so they are kept aside until all positive ones are in, and then subtracted.
#ifndef FORMAT_PPROF_NEGATIVE_H
#define FORMAT_PPROF_NEGATIVE_H

#include "stacks/tree.h"

struct pprof_negative {
    uint32_t event, node;
    struct decimal size;
    uint64_t nanoseconds; // of its unit, or 0 if that is no time
};

// It starts zeroed, and its owner frees `at`.
typedef VEC(struct pprof_negative) pprof_negatives;

// Subtracts each from its stack. Unless `by_label`, what is left is then subtracted from the stacks
// that differ only in lines and threads, so that the total is the same with and without those. A
// stack that the first event leaves negative gets 0, with a warning, and the tree is marked as
// incomplete. Any other event with such a stack is dropped, with a note. Fails if that leaves no
// weight, and past the limit on a total.
bool pprof_negatives_subtract(const pprof_negatives *negatives, bool by_label,
                              struct stack_tree *tree);

#endif
