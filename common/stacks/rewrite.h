// The one way to change a tree's stacks: map each to another, and merge those that meet.
//
// A mapping sees one node at a time, with what became of its caller, so a change that goes frame by
// frame takes linear time at any depth. This one hides a frame:
//
//     uint32_t frame = rewrite->old[node].frame;
//     return stack_image_at(frame == hidden ? base : stack_tree_child(rewrite->tree, base, frame));
#ifndef STACKS_REWRITE_H
#define STACKS_REWRITE_H

#include "stacks/tree.h"

struct stack_rewrite {
    struct stack_tree *tree;      // being grown anew, with the frames that it had
    const struct stack_node *old; // the nodes that it had
    void *context;
    const uint64_t *totals; // by old node, as stack_tree_totals gives them
};

// What becomes of an old node, in nodes of the new tree.
struct stack_image {
    uint32_t self; // gets its weight; the root drops it, and the total shrinks
    uint32_t base; // for the mapping of its callees
};

static inline struct stack_image stack_image_at(uint32_t node)
{
    return (struct stack_image){node, node};
}

// `node` is an old one. `base` is from the image of its caller, or the root.
typedef struct stack_image stack_mapping(const struct stack_rewrite *rewrite, uint32_t node,
                                         uint32_t base);

// Maps each node that has weight at or below it, callers before callees. Node ids change.
void stack_rewrite(struct stack_tree *tree, stack_mapping *map, void *context);

// The new stack of the last `count` frames of an old node, standing on `base`.
uint32_t stack_rewrite_graft(const struct stack_rewrite *rewrite, uint32_t base, uint32_t node,
                             size_t count);

#endif
