#include "stacks/tree.h"

#include "base/limit.h"

struct stack_tree stack_tree_make(void)
{
    struct stack_tree tree = {0};
    free(stack_tree_take_nodes(&tree));
    return tree;
}

struct stack_node *stack_tree_take_nodes(struct stack_tree *tree)
{
    struct stack_node *nodes = tree->nodes.at;
    tree->nodes.at = NULL;
    tree->nodes.count = tree->nodes.capacity = tree->total = 0;
    idmap_free(&tree->later_children);
    VEC_PUSH(tree->nodes, (struct stack_node){.frame = NO_ID});
    return nodes;
}

void stack_tree_free(struct stack_tree *tree)
{
    frames_free(&tree->frames);
    free(tree->nodes.at);
    idmap_free(&tree->later_children);
    buf_free(&tree->unit_name);
}

uint32_t stack_tree_child(struct stack_tree *tree, uint32_t parent, uint32_t frame)
{
    struct stack_node *above = &tree->nodes.at[parent];
    uint32_t fresh = (uint32_t)tree->nodes.count, child, depth = above->depth + 1;
    if (!above->first_child)
        child = above->first_child = fresh;
    else if (tree->nodes.at[above->first_child].frame == frame)
        return above->first_child;
    else
        child = idmap_add(&tree->later_children, (struct idmap_key){frame, parent}, fresh);
    if (child == fresh)
        VEC_PUSH(tree->nodes, (struct stack_node){0, parent, frame, depth, 0});
    return child;
}

uint32_t stack_tree_descend(struct stack_tree *tree, uint32_t parent, const uint32_t *frames,
                            size_t count)
{
    if (parent == STACK_ROOT && count == 0)
        return stack_tree_child(tree, parent, frames_add(&tree->frames, span_of(FRAME_UNKNOWN)));
    while (count > 0)
        parent = stack_tree_child(tree, parent, frames[--count]);
    return parent;
}

uint32_t stack_tree_thread(struct stack_tree *tree, struct span name, uint64_t tid)
{
    return stack_tree_child(tree, STACK_ROOT, frames_add_thread(&tree->frames, name, tid));
}

uint32_t *stack_tree_include(struct stack_tree *tree, const struct stack_tree *other)
{
    uint32_t *frames = mem_alloc(frames_count(&other->frames), sizeof *frames);
    for (uint32_t frame = 0; frame < frames_count(&other->frames); frame++)
        frames[frame] = frames_add(&tree->frames, frames_label(&other->frames, frame));
    uint32_t *images = mem_alloc(other->nodes.count, sizeof *images);
    for (size_t node = 1; node < other->nodes.count; node++)
        images[node] = stack_tree_child(tree, images[other->nodes.at[node].parent],
                                        frames[other->nodes.at[node].frame]);
    free(frames);
    return images;
}

bool stack_tree_check_depth(size_t depth, struct place place)
{
    if (depth > LIMIT_DEPTH)
        return diag_error(place, "a stack passes the limit of %d frames", LIMIT_DEPTH);
    return true;
}

bool stack_tree_check_weight(const struct stack_tree *tree)
{
    if (tree->total == 0)
        return diag_error(NOWHERE, "every cost in the profile is zero, so there are no stacks");
    return true;
}

bool stack_tree_add(struct stack_tree *tree, uint32_t node, uint64_t weight, struct place place)
{
    if (!stack_tree_check_depth(tree->nodes.at[node].depth, place))
        return false;
    if (!add_checked(&tree->total, weight))
        return diag_error(place, SUM_TOO_LARGE);
    tree->nodes.at[node].self += weight;
    return true;
}

uint64_t *stack_tree_totals(const struct stack_tree *tree)
{
    uint64_t *totals = mem_alloc(tree->nodes.count, sizeof *totals);
    for (size_t node = tree->nodes.count; node-- > 1;) {
        totals[node] += tree->nodes.at[node].self;
        totals[tree->nodes.at[node].parent] += totals[node];
    }
    return totals;
}

bool *stack_tree_used_frames(const struct stack_tree *tree)
{
    bool *used = mem_alloc(frames_count(&tree->frames), sizeof *used);
    uint64_t *totals = stack_tree_totals(tree);
    for (size_t node = 1; node < tree->nodes.count; node++)
        used[tree->nodes.at[node].frame] |= totals[node] > 0;
    free(totals);
    return used;
}
