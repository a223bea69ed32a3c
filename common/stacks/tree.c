#include "stacks/tree.h"

#include "base/groups.h"
#include "base/limit.h"
#include "stacks/frame.h"

static void plant_root(struct stack_tree *tree)
{
    VEC_PUSH(tree->nodes, (struct stack_node){.frame = NO_ID});
}

struct stack_tree stack_tree_make(void)
{
    struct stack_tree tree = {0};
    plant_root(&tree);
    return tree;
}

void stack_tree_free(struct stack_tree *tree)
{
    intern_free(&tree->frames);
    free(tree->nodes.at);
    idmap_free(&tree->later_children);
    buf_free(&tree->scratch);
}

uint32_t stack_tree_frame(struct stack_tree *tree, struct span name)
{
    tree->scratch.size = 0;
    frame_add_safe(&tree->scratch, name);
    return intern_add(&tree->frames, buf_span(&tree->scratch));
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

uint32_t stack_tree_thread(struct stack_tree *tree, struct span name, uint64_t tid)
{
    struct buf text = {0};
    frame_add_thread(&text, name, tid);
    uint32_t frame = stack_tree_frame(tree, buf_span(&text));
    buf_free(&text);
    return stack_tree_child(tree, STACK_ROOT, frame);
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

void stack_tree_move(struct stack_tree *tree, uint32_t from, uint32_t to)
{
    uint64_t weight = tree->nodes.at[from].self;
    tree->nodes.at[from].self = 0;
    tree->nodes.at[to].self += weight;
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
            VEC_PUSH(siblings, (struct sibling){stack_tree_name(tree, node), node, family});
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
// the array replace a walk of the tree.
struct stack_order stack_tree_order(const struct stack_tree *tree)
{
    const struct stack_node *nodes = tree->nodes.at;
    uint32_t *sizes = mem_alloc(tree->nodes.count, sizeof *sizes);
    for (size_t node = tree->nodes.count; node-- > 1;) {
        sizes[node] += sizes[node] || nodes[node].self;
        sizes[nodes[node].parent] += sizes[node];
    }
    struct stack_order order = {mem_alloc(sizes[STACK_ROOT], sizeof(uint32_t)), sizes[STACK_ROOT]};
    sizes[STACK_ROOT]++;
    uint32_t *positions = offsets_among_siblings(tree, sizes);
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        positions[node] += positions[nodes[node].parent] + 1;
        if (sizes[node])
            order.nodes[positions[node] - 1] = node;
    }
    free(positions);
    free(sizes);
    return order;
}

void stack_tree_rename(struct stack_tree *tree, const uint32_t *renamed)
{
    struct stack_node *old = tree->nodes.at;
    size_t count = tree->nodes.count;
    tree->nodes.at = NULL;
    tree->nodes.count = tree->nodes.capacity = 0;
    idmap_free(&tree->later_children);
    plant_root(tree);
    uint32_t *moved = mem_alloc(count, sizeof *moved);
    for (size_t node = 1; node < count; node++) {
        moved[node] = stack_tree_child(tree, moved[old[node].parent], renamed[old[node].frame]);
        tree->nodes.at[moved[node]].self += old[node].self;
    }
    free(moved);
    free(old);
}

uint32_t stack_tree_graft(struct stack_tree *tree, uint32_t parent, uint32_t node, size_t count)
{
    uint32_t *frames = mem_alloc(count, sizeof *frames);
    for (size_t i = count; i-- > 0; node = tree->nodes.at[node].parent)
        frames[i] = tree->nodes.at[node].frame;
    for (size_t i = 0; i < count; i++)
        parent = stack_tree_child(tree, parent, frames[i]);
    free(frames);
    return parent;
}
