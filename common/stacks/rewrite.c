#include "stacks/rewrite.h"

#include <assert.h>

static void move_values(const struct stack_rewrite *rewrite, uint32_t node,
                        struct stack_image image)
{
    struct stack_tree *tree = rewrite->tree;
    assert(image.self < tree->nodes.count && image.base < tree->nodes.count);
    for (size_t i = 0; image.self != STACK_ROOT && i < tree->events.count; i++) {
        uint64_t value = event_value(&rewrite->before->events.at[i], node);
        *event_slot(&tree->events.at[i], image.self) += value;
        tree->events.at[i].total += value;
    }
    uint64_t calls = event_value(&rewrite->before->calls, node);
    if (calls && image.calls != STACK_ROOT)
        stack_tree_add_calls(tree, image.calls, calls);
}

void stack_rewrite(struct stack_tree *tree, stack_mapping *map, void *context)
{
    bool *used = stack_tree_used_nodes(tree);
    struct stack_tree before = stack_tree_take_stacks(tree);
    const struct stack_node *old = before.nodes.at;
    uint32_t *bases = mem_alloc(before.nodes.count, sizeof *bases);
    struct stack_rewrite rewrite = {tree, old, context, &before};
    for (uint32_t node = 1; node < before.nodes.count; node++) {
        if (used[node] && old[node].depth == 0) {
            bases[node] = stack_tree_root(tree, old[node].frame);
        } else if (used[node]) {
            struct stack_image image = map(&rewrite, node, bases[old[node].parent]);
            bases[node] = image.base;
            move_values(&rewrite, node, image);
        }
    }
    stack_tree_free(&before);
    free(bases);
    free(used);
}

bool stack_rewrite_has_value(const struct stack_rewrite *rewrite, uint32_t node)
{
    for (size_t i = 0; i < rewrite->before->events.count; i++)
        if (event_value(&rewrite->before->events.at[i], node))
            return true;
    return false;
}

uint32_t stack_rewrite_graft(const struct stack_rewrite *rewrite, uint32_t base, uint32_t node,
                             size_t count)
{
    assert(count <= rewrite->old[node].depth);
    uint32_t *frames = mem_alloc(count, sizeof *frames);
    for (size_t i = count; i-- > 0; node = rewrite->old[node].parent)
        frames[i] = rewrite->old[node].frame;
    for (size_t i = 0; i < count; i++)
        base = stack_tree_child(rewrite->tree, base, frames[i]);
    free(frames);
    return base;
}
