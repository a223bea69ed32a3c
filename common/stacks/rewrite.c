#include "stacks/rewrite.h"

#include <assert.h>

void stack_rewrite(struct stack_tree *tree, stack_mapping *map, void *context)
{
    size_t count = tree->nodes.count;
    uint64_t *totals = stack_tree_totals(tree);
    uint32_t *bases = mem_alloc(count, sizeof *bases);
    struct stack_node *old = stack_tree_take_nodes(tree);
    struct stack_rewrite rewrite = {tree, old, context, totals};
    for (uint32_t node = 1; node < count; node++) {
        if (totals[node] == 0)
            continue;
        struct stack_image image = map(&rewrite, node, bases[old[node].parent]);
        assert(image.self < tree->nodes.count && image.base < tree->nodes.count);
        bases[node] = image.base;
        if (image.self != STACK_ROOT) {
            tree->nodes.at[image.self].self += old[node].self;
            tree->total += old[node].self;
        }
    }
    free(old);
    free(bases);
    free(totals);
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
