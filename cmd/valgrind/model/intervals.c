// A treap, ordered by the low ends.
#include "intervals.h"

#include "map.h"

enum { LEFT, RIGHT };

static uint64_t priority(const struct interval *node)
{
    return node ? map_mix(map_mix(0, (uintptr_t)node), 0) | 1 : 0;
}

static void refresh(struct interval *node)
{
    node->highest = node->high;
    for (int side = LEFT; side <= RIGHT; side++)
        if (node->children[side] && node->children[side]->highest > node->highest)
            node->highest = node->children[side]->highest;
}

static struct interval **link_to(struct intervals *set, const struct interval *node)
{
    struct interval *parent = node->parent;
    return parent ? &parent->children[parent->children[RIGHT] == node] : &set->root;
}

// Makes a node the parent of its parent.
static void rotate_up(struct intervals *set, struct interval *node)
{
    struct interval *parent = node->parent;
    int side = parent->children[RIGHT] == node;
    struct interval *inner = node->children[!side];
    *link_to(set, parent) = node;
    node->parent = parent->parent;
    node->children[!side] = parent;
    parent->parent = node;
    parent->children[side] = inner;
    if (inner)
        inner->parent = parent;
    refresh(parent);
    refresh(node);
}

void intervals_add(struct intervals *set, struct interval *interval)
{
    struct interval *parent = NULL, **link = &set->root;
    for (; *link; link = &parent->children[interval->low >= parent->low]) {
        parent = *link;
        if (interval->high > parent->highest)
            parent->highest = interval->high;
    }
    *interval = (struct interval){interval->low, interval->high, interval->high, parent};
    *link = interval;
    while (interval->parent && priority(interval) > priority(interval->parent))
        rotate_up(set, interval);
}

void intervals_remove(struct intervals *set, struct interval *interval)
{
    for (struct interval **children = interval->children; children[LEFT] || children[RIGHT];)
        rotate_up(set, children[priority(children[RIGHT]) > priority(children[LEFT])]);
    *link_to(set, interval) = NULL;
    for (struct interval *above = interval->parent; above; above = above->parent)
        refresh(above);
}

static struct interval *first_under(struct interval *node, uintptr_t low, uintptr_t high)
{
    while (node && node->highest >= low) {
        struct interval *left = node->children[LEFT];
        if (left && left->highest >= low)
            node = left;
        else if (node->low > high)
            return NULL;
        else if (node->high >= low)
            return node;
        else
            node = node->children[RIGHT];
    }
    return NULL;
}

struct interval *intervals_first(const struct intervals *set, uintptr_t low, uintptr_t high)
{
    return first_under(set->root, low, high);
}

struct interval *intervals_next(const struct interval *interval, uintptr_t low, uintptr_t high)
{
    for (;;) {
        struct interval *found = first_under(interval->children[RIGHT], low, high);
        if (found)
            return found;
        while (interval->parent && interval->parent->children[RIGHT] == interval)
            interval = interval->parent;
        struct interval *later = interval->parent;
        if (!later || later->low > high)
            return NULL;
        if (later->high >= low)
            return later;
        interval = later;
    }
}
