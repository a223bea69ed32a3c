// The one walk of a stack tree. It enters each node before its callees and leaves it after them,
// takes siblings by label, bytewise, and passes over node 0 and all that has no value:
//
//     a;c 1
//     a;b 2        enter a, enter b, leave b, enter c, leave c, leave a
//     d 0
#ifndef STACKS_WALK_H
#define STACKS_WALK_H

#include "stacks/tree.h"

enum stack_step { STACK_END, STACK_ENTER, STACK_LEAVE };

struct stack_walk {
    uint32_t node;   // just entered or left
    uint32_t *order; // all that are entered, for a pass that needs no leaving
    size_t count;

    const struct stack_node *nodes;
    uint32_t inside; // the deepest node entered and not yet left
    size_t entered;
};

// The tree must gain no node before stack_walk_end.
struct stack_walk stack_walk_begin(const struct stack_tree *tree);

// The same, but siblings with a greater rank come first. `ranks` is by node, or NULL for none.
struct stack_walk stack_walk_begin_ranked(const struct stack_tree *tree, const uint64_t *ranks);

static inline enum stack_step stack_walk_next(struct stack_walk *walk)
{
    if (walk->entered < walk->count &&
        walk->nodes[walk->order[walk->entered]].parent == walk->inside) {
        walk->node = walk->inside = walk->order[walk->entered++];
        return STACK_ENTER;
    }
    if (walk->inside == STACK_ROOT)
        return STACK_END;
    walk->node = walk->inside;
    walk->inside = walk->nodes[walk->node].parent;
    return STACK_LEAVE;
}

// Frees the walk's memory.
void stack_walk_end(struct stack_walk *walk);

#endif
