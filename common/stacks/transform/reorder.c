#include "stacks/transform/reorder.h"

#include "stacks/rewrite.h"
#include "stacks/walk.h"

// The folded stack of the node that a walk is in. Cutting it back only lowers `depth`, so a step
// changes one place of each array, and is undone as cheaply.
struct reorder_path {
    uint32_t *nodes;  // by depth, the node that put its frame there
    uint32_t *depths; // by frame, where it was last put
    uint32_t depth;
};

struct reorder_step {
    uint32_t depth, covered_node, earlier_depth; // as they were before it
};

// For each node, the one above it whose frame its stack is cut back to, or the root if none.
static uint32_t *find_returns(struct stack_tree *tree)
{
    uint32_t count = frames_count(&tree->frames), *shown = mem_alloc(count, sizeof *shown);
    for (uint32_t frame = 0; frame < count; frame++)
        shown[frame] = frames_add_shown(&tree->frames, frame);
    uint32_t *returns = mem_alloc(tree->nodes.count, sizeof *returns);
    struct reorder_path path = {mem_alloc(frames_count(&tree->frames) + 1, sizeof(uint32_t)),
                                mem_alloc(frames_count(&tree->frames), sizeof(uint32_t))};
    struct reorder_step *steps = mem_alloc(tree->nodes.count, sizeof *steps); // by depth
    struct stack_walk walk = stack_walk_begin(tree);
    for (enum stack_step step; (step = stack_walk_next(&walk));) {
        struct stack_node node = tree->nodes.at[walk.node];
        struct reorder_step *before = &steps[node.depth];
        uint32_t *depth = &path.depths[shown[node.frame]];
        if (step == STACK_LEAVE) {
            path.depth = before->depth;
            path.nodes[path.depth] = before->covered_node;
            *depth = before->earlier_depth;
            continue;
        }
        *before = (struct reorder_step){path.depth, path.nodes[path.depth], *depth};
        if (*depth < path.depth &&
            shown[tree->nodes.at[path.nodes[*depth]].frame] == shown[node.frame]) {
            returns[walk.node] = path.nodes[*depth];
        } else {
            *depth = path.depth;
            path.nodes[*depth] = walk.node;
        }
        path.depth = *depth + 1;
    }
    stack_walk_end(&walk);
    free(steps);
    free(shown);
    free(path.depths);
    free(path.nodes);
    return returns;
}

// The context holds what find_returns gave, and each entry gives way to the node's image.
static struct stack_image map_folded(const struct stack_rewrite *rewrite, uint32_t node,
                                     uint32_t base)
{
    uint32_t *entries = rewrite->context;
    if (entries[node] != STACK_ROOT)
        base = rewrite->tree->nodes.at[entries[entries[node]]].parent;
    struct stack_image image = stack_rewrite_keep(rewrite, base, rewrite->old[node].frame);
    entries[node] = image.self;
    return image;
}

void stack_reorder_fold_recursion(struct stack_tree *tree)
{
    uint32_t *returns = find_returns(tree);
    stack_rewrite(tree, map_folded, returns);
    free(returns);
}

static struct stack_image map_inverted(const struct stack_rewrite *rewrite, uint32_t node,
                                       uint32_t base)
{
    if (!stack_rewrite_has_value(rewrite, node))
        return (struct stack_image){STACK_ROOT, base};
    uint32_t image = base;
    for (; rewrite->old[node].depth > 0; node = rewrite->old[node].parent)
        image = stack_tree_child(rewrite->tree, image, rewrite->old[node].frame);
    return (struct stack_image){image, base};
}

void stack_reorder_invert(struct stack_tree *tree)
{
    stack_rewrite(tree, map_inverted, NULL);
    tree->calls.inputs = 0;
}
