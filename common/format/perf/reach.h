// Judges whether samples reach their root. perf gives no sign where it has stopped unwinding.
#ifndef FORMAT_PERF_REACH_H
#define FORMAT_PERF_REACH_H

#include "format/perf/frame.h"
#include "format/root.h"

enum root_sign perf_root_of(const struct perf_frame *frame);

// The cost of the samples, by how far they reach. It starts zeroed.
struct perf_reach {
    uint64_t flat;     // recorded without callers
    uint64_t at_limit; // as deep as perf goes by default
    uint64_t rootless; // of the others
};

// What is known of one sample's stack.
struct perf_stack {
    size_t calls; // frames that are not inlined
    bool is_flat, has_root;
};

// The costs must add up to no more than 64 bits hold.
void perf_reach_add(struct perf_reach *reach, struct perf_stack stack, uint64_t cost);

// Says how to record whole stacks, if much of `total` seems to lack them.
void perf_reach_advise(const struct perf_reach *reach, uint64_t total);

#endif
