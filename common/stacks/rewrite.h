// The one way to change a tree's stacks: map each to another, and merge those that meet.
//
// A mapping sees one node at a time, with what became of its caller, so a change that goes frame by
// frame takes linear time at any depth. This one hides a frame:
//
//     uint32_t frame = rewrite->old[node].frame;
//     return frame == hidden ? stack_image_at(base) : stack_rewrite_keep(rewrite, base, frame);
#ifndef STACKS_REWRITE_H
#define STACKS_REWRITE_H

#include "stacks/tree.h"

struct stack_rewrite {
    struct stack_tree *tree;      // being grown anew, with the frames that it had
    const struct stack_node *old; // the nodes that it had
    void *context;
    const struct stack_tree *before; // those, with their values
};

// What becomes of an old node, in nodes of the new tree.
struct stack_image {
    uint32_t self;  // gets its values; STACK_ROOT drops them, and the totals shrink
    uint32_t base;  // for the mapping of its callees
    uint32_t calls; // gets its calls; STACK_ROOT drops them
};

// The image of a frame that is gone, and leaves its cost to `node`.
static inline struct stack_image stack_image_at(uint32_t node)
{
    return (struct stack_image){node, node, STACK_ROOT};
}

// The image of a frame that stays, as `frame` called from `base`.
static inline struct stack_image stack_rewrite_keep(const struct stack_rewrite *rewrite,
                                                    uint32_t base, uint32_t frame)
{
    uint32_t node = stack_tree_child(rewrite->tree, base, frame);
    return (struct stack_image){node, node, node};
}

// `node` is an old one, and no root. `base` is from the image of its caller, or its root.
typedef struct stack_image stack_mapping(const struct stack_rewrite *rewrite, uint32_t node,
                                         uint32_t base);

// Maps each node that has a value at or below it, callers before callees. Node ids change.
void stack_rewrite(struct stack_tree *tree, stack_mapping *map, void *context);

// The new stack of the last `count` frames of an old node, standing on `base`.
uint32_t stack_rewrite_graft(const struct stack_rewrite *rewrite, uint32_t base, uint32_t node,
                             size_t count);

// Whether an old node has any value of its own.
bool stack_rewrite_has_value(const struct stack_rewrite *rewrite, uint32_t node);

#endif
