#include "stacks/walk.h"

#include "base/table/groups.h"

struct walk_sibling {
    uint64_t key; // of its rank, or of the name, which then settles most comparisons at once
    struct span name;
    uint32_t node, family;
};

static int compare_siblings(const void *left, const void *right)
{
    const struct walk_sibling *a = left, *b = right;
    return a->key != b->key ? compare_numbers(a->key, b->key) : span_compare(a->name, b->name);
}

// The key is the eight bytes after those that all the names share.
static void make_name_keys(struct walk_sibling *siblings, size_t count)
{
    struct span shared = siblings[0].name;
    for (size_t i = 1; i < count && shared.size; i++)
        shared.size = span_shared_prefix(shared, siblings[i].name);
    for (struct walk_sibling *s = siblings; s < siblings + count; s++)
        for (size_t at = shared.size; at < shared.size + sizeof s->key; at++)
            s->key = s->key << 8 | (at < s->name.size ? (unsigned char)s->name.data[at] : 0);
}

// For each node, how many nodes of its earlier siblings' subtrees come before it.
static uint32_t *offsets_among_siblings(const struct stack_tree *tree, const uint32_t *sizes,
                                        const uint64_t *ranks)
{
    uint32_t *offsets = mem_alloc(tree->nodes.count, sizeof *offsets);
    VEC(struct walk_sibling) siblings = {0};
    struct idmap families = {0};
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        uint32_t parent = tree->nodes.at[node].parent;
        bool only_child = sizes[node] + 1 == sizes[parent];
        if (sizes[node] && !only_child) {
            uint32_t family = idmap_add(&families, (struct idmap_key){0, parent}, families.count);
            VEC_PUSH(siblings, (struct walk_sibling){ranks ? ~ranks[node] : 0,
                                                     stack_tree_label(tree, node), node, family});
        }
    }
    struct groups groups = GROUPS_BY(siblings, struct walk_sibling, family, families.count);
    struct walk_sibling *sorted = mem_alloc(siblings.count, sizeof *sorted);
    for (size_t i = 0; i < siblings.count; i++)
        sorted[i] = siblings.at[groups.members[i]];
    for (size_t family = 0; family < families.count; family++) {
        uint32_t first = groups.start[family], end = groups.start[family + 1];
        if (!ranks)
            make_name_keys(sorted + first, end - first);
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
struct stack_walk stack_walk_begin_ranked(const struct stack_tree *tree, const uint64_t *ranks)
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
    uint32_t *positions = offsets_among_siblings(tree, sizes, ranks);
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        positions[node] += positions[nodes[node].parent] + 1;
        if (sizes[node])
            walk.order[positions[node] - 1] = node;
    }
    free(positions);
    free(sizes);
    return walk;
}

struct stack_walk stack_walk_begin(const struct stack_tree *tree)
{
    return stack_walk_begin_ranked(tree, NULL);
}

void stack_walk_end(struct stack_walk *walk)
{
    free(walk->order);
}
