// Sums over all stacks of a flame graph: by function, by source line and by call. They follow the
// rules of collapsed-report, and are taken before any frame is left out of the file, so they equal
// its figures. A stack counts once, however often it has the function, line or call.
#ifndef VIEW_FLAME_COSTS_H
#define VIEW_FLAME_COSTS_H

#include "view/flame/flame.h"

// Sets the flame's `functions`.
void flame_sum_functions(struct flame *flame);

// Sets its `lines` and `line_of_name`. `frames` are its tree's, and gain those that other
// profilers' labels stand for.
void flame_sum_lines(struct flame *flame, struct frames *frames, const struct caveats *caveats);

// The calls from one function to another.
struct flame_call {
    uint32_t caller, callee; // names
    struct flame_cost cost;
};

struct flame_calls {
    struct flame_call *at;
    size_t count;
};

// Those of one caller stand together. The caller frees `at`.
struct flame_calls flame_sum_calls(const struct flame *flame);

#endif
