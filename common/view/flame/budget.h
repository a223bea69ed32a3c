// Chooses what goes into a flame graph's data, so that the file keeps to its size.
//
// The narrowest frames go first. The costs of the functions, and of the calls between them, were
// taken before that and stay exact. Only if those would leave too little room for frames do the
// cheapest functions and calls go too.
#ifndef VIEW_FLAME_BUDGET_H
#define VIEW_FLAME_BUDGET_H

#include "view/flame/data.h"

struct flame_losses {
    struct flame_cut cut;
    // All functions and calls that cost this much are in the data. It is 0 if none is left out.
    uint64_t least_function;
};

// Adds at most `room` bytes, unless the major frames alone take more.
struct flame_losses flame_add_data(struct buf *out, const struct flame *flame, size_t room);

#endif
