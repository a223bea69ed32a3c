#include "stacks/walk.h"

#include "base/groups.h"

struct sibling {
    struct span name;
    uint32_t node, family;
};

static int compare_siblings(const void *a, const void *b)
{
    return span_compare(((const struct sibling *)a)->name, ((const struct sibling *)b)->name);
}

// For each node, how many nodes of its earlier siblings' subtrees come before it.
static uint32_t *offsets_among_siblings(const struct stack_tree *tree, const uint32_t *sizes)
{
    uint32_t *offsets = mem_alloc(tree->nodes.count, sizeof *offsets);
    VEC(struct sibling) siblings = {0};
    struct idmap families = {0};
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        uint32_t parent = tree->nodes.at[node].parent;
        bool only_child = sizes[node] + 1 == sizes[parent];
        if (sizes[node] && !only_child) {
            uint32_t family = idmap_add(&families, (struct idmap_key){0, parent}, families.count);
            VEC_PUSH(siblings, (struct sibling){stack_tree_label(tree, node), node, family});
        }
    }
    struct groups groups = GROUPS_BY(siblings, struct sibling, family, families.count);
    struct sibling *sorted = mem_alloc(siblings.count, sizeof *sorted);
    for (size_t i = 0; i < siblings.count; i++)
        sorted[i] = siblings.at[groups.members[i]];
    for (size_t family = 0; family < families.count; family++) {
        uint32_t first = groups.start[family], end = groups.start[family + 1];
        mem_sort(sorted + first, end - first, sizeof *sorted, compare_siblings);
        for (uint32_t i = first, offset = 0; i < end; offset += sizes[sorted[i++].node])
            offsets[sorted[i].node] = offset;
    }
    free(sorted);
    groups_free(&groups);
    idmap_free(&families);
    free(siblings.at);
    return offsets;
}

// A node's position follows from its parent's and from the sizes of subtrees, so three passes over
// the array find the order, with no chasing of children.
struct stack_walk stack_walk_begin(const struct stack_tree *tree)
{
    const struct stack_node *nodes = tree->nodes.at;
    uint32_t *sizes = mem_alloc(tree->nodes.count, sizeof *sizes);
    for (size_t node = tree->nodes.count; node-- > 1;) {
        sizes[node] += sizes[node] || nodes[node].self;
        sizes[nodes[node].parent] += sizes[node];
    }
    struct stack_walk walk = {.nodes = nodes, .count = sizes[STACK_ROOT]};
    walk.order = mem_alloc(walk.count, sizeof *walk.order);
    sizes[STACK_ROOT]++;
    uint32_t *positions = offsets_among_siblings(tree, sizes);
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        positions[node] += positions[nodes[node].parent] + 1;
        if (sizes[node])
            walk.order[positions[node] - 1] = node;
    }
    free(positions);
    free(sizes);
    return walk;
}

void stack_walk_end(struct stack_walk *walk)
{
    free(walk->order);
}
