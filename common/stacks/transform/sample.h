// An even sample of a tree's stacks. Each function's own cost is cut into shares of about a grain,
// at least one, which go to its stacks at even steps along them, in the tree's order:
//
//     a;f 3                        a;f 4
//     b;f 1       a grain of 4
//     c;f 2                        c;f 4
//     d;f 2
//
// So every function keeps its self cost, every stack is a true one, and any subtree is right to
// within a share for each function. Giving light stacks to the heaviest would move cost toward what
// is large already. A function is sampled apart under each first frame that is no code, such as a
// thread.
#ifndef STACKS_TRANSFORM_SAMPLE_H
#define STACKS_TRANSFORM_SAMPLE_H

#include "base/table/groups.h"
#include "stacks/tree.h"

struct stack_pick {
    uint64_t weight;
    uint32_t node;
    uint32_t thread; // its node, or the root
};

// A function in a thread.
struct stack_stratum {
    uint64_t self;
    uint32_t thread;
};

struct stack_sampler {
    VEC(struct stack_pick) picks; // the last sample
    size_t stack_count;           // of the tree

    VEC(struct stack_stratum) strata;
    struct groups nodes; // by stratum
    uint64_t *weights;   // of those
};

// For stack_sampler_free to free.
struct stack_sampler stack_sampler_make(const struct stack_tree *tree);

// Replaces the picks. The grain is at least 1.
void stack_sampler_pick(struct stack_sampler *sampler, uint64_t grain);

void stack_sampler_free(struct stack_sampler *sampler);

#endif
