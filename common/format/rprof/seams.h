// R writes its file in blocks of 4,096 bytes, and forked workers write theirs in between:
//
//     800 :"numeric" "fill" "bu|ter" "label" "sell"
//
// The two halves can make a line that looks whole, like this one. So a sample that lies across the
// seam of two blocks waits until it is known whether the file has pieces of lines elsewhere.
#ifndef FORMAT_RPROF_SEAMS_H
#define FORMAT_RPROF_SEAMS_H

#include "stacks/tree.h"

// Samples of one stack that wait.
struct rprof_doubt {
    uint32_t stack;
    bool in_weight; // the seam is among the figures that begin the line
    uint64_t count, weight;
};

// It starts zeroed.
struct rprof_seams {
    uint64_t origin; // the offset of some block's start
    bool has_pieces;
    struct idmap index;
    VEC(struct rprof_doubt) doubts;
};

// Whether a block other than the first begins at one of the offsets from `start` to before `end`.
static inline bool rprof_seams_cross(const struct rprof_seams *seams, uint64_t start, uint64_t end)
{
    enum { BLOCK_SIZE = 4096 };
    uint64_t seam = (end - 1 - seams->origin) / BLOCK_SIZE * BLOCK_SIZE + seams->origin;
    return end > seams->origin && seam > seams->origin && seam >= start;
}

// Makes samples wait. Fails, blaming `place`, if their sum passes the limit.
bool rprof_seams_hold(struct rprof_seams *seams, struct rprof_doubt doubt, struct place place);

// Adds the samples that wait to the tree. If the file has pieces, those whose stack no other sample
// has, or whose weight may be false, are only counted in `left_out`. Fails past the tree's limits.
bool rprof_seams_settle(const struct rprof_seams *seams, struct stack_tree *tree,
                        struct place place, uint64_t *left_out);

void rprof_seams_free(struct rprof_seams *seams);

#endif
