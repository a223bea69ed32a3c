// The comment of our snapshots, which VisualVM shows under Info, and which lets us read one back in
// its true unit:
//
//     Converted by profpipe. The weights count Ir. One weight is 1ms, times are divided by 10^2.
//     event: Ir
//     caveat: estimated, so inclusive costs are approximate
#ifndef FORMAT_NPS_COMMENT_H
#define FORMAT_NPS_COMMENT_H

#include "stacks/tree.h"

// What was done to fit the weights into a snapshot.
struct nps_scaling {
    int shift;        // the times are multiplied by 10 to this power
    uint64_t per_hit; // whole weights
};

// Adds the comment for a tree, and notes what it says of the unit and the scaling.
void nps_comment_add(struct buf *out, const struct stack_tree *tree, struct nps_scaling scaling);

// What a snapshot's microseconds stand for: each is 10^exponent of the unit.
struct nps_meaning {
    struct span event;
    struct unit unit;
    int exponent;
};

// Any comment will do. The result points into it. Adds its caveats.
struct nps_meaning nps_comment_parse(struct span comment, struct caveats *caveats);

#endif
