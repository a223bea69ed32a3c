// Costs and shares as people read them, in tables and in the flame graph.
#ifndef VIEW_AMOUNT_H
#define VIEW_AMOUNT_H

#include "stacks/unit.h"

// Adds a time such as "2.43 ms", a size such as "35.84 MiB", or a count such as "1,234,567.5". A
// count has all its digits, and no unit. event_scale gives the scale of an event.
void amount_add(struct buf *out, uint64_t cost, struct unit_scale scale);

// Adds a whole number such as "1,234,567".
static inline void amount_add_count(struct buf *out, uint64_t count)
{
    amount_add(out, count, (struct unit_scale){0});
}

// Adds `part` as a percentage of `whole`, with 1 to 6 `decimals`. Only nothing is "0.0%" and only
// the whole is "100.0%": a share that would round to either is "<0.1%" or ">99.9%".
void amount_add_share(struct buf *out, uint64_t part, uint64_t whole, unsigned decimals);

#endif
