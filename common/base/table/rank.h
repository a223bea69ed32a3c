// Ids in the order of their weights.
#ifndef BASE_TABLE_RANK_H
#define BASE_TABLE_RANK_H

#include "base/number.h"

struct rank {
    uint64_t weight;
    uint32_t id;
};

// For qsort, on two struct rank: the heavier comes first, and of two as heavy, the lower id. Where
// ids number a tree from its root and weights are totals, a caller so comes before its callees.
static inline int rank_compare(const void *left, const void *right)
{
    const struct rank *a = left, *b = right;
    return a->weight != b->weight ? compare_numbers(b->weight, a->weight)
                                  : compare_numbers(a->id, b->id);
}

#endif
