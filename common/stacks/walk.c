#include "stacks/walk.h"

// Up to this many siblings are sorted sooner by insertion than by qsort.
enum { FEW_SIBLINGS = 12 };

struct walk_sibling {
    uint64_t key; // of its rank, or of the name, which then settles most comparisons at once
    struct span name;
    uint32_t node, size;
};

static int compare_siblings(const void *left, const void *right)
{
    const struct walk_sibling *a = left, *b = right;
    int order = a->key != b->key ? compare_numbers(a->key, b->key) : span_compare(a->name, b->name);
    return order ? order : compare_numbers(a->node, b->node);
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

static void sort_siblings(struct walk_sibling *siblings, size_t count, bool ranked)
{
    if (count > FEW_SIBLINGS) {
        if (!ranked)
            make_name_keys(siblings, count);
        mem_sort(siblings, count, sizeof *siblings, compare_siblings);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        struct walk_sibling next = siblings[i];
        size_t at = i;
        for (; at > 0 && compare_siblings(&next, &siblings[at - 1]) < 0; at--)
            siblings[at] = siblings[at - 1];
        siblings[at] = next;
    }
}

// Whether a node has a value at or below it, and so has a sibling.
static bool has_sibling(const struct stack_tree *tree, const uint32_t *sizes, size_t node)
{
    return sizes[node] && sizes[node] + 1 != sizes[tree->nodes.at[node].parent];
}

// For each node, how many nodes of its earlier siblings' subtrees come before it. A family is first
// gathered in an array, since a list of its members would wait for one cache miss after another.
static uint32_t *offsets_among_siblings(const struct stack_tree *tree, const uint32_t *sizes,
                                        const uint64_t *ranks)
{
    const struct stack_node *nodes = tree->nodes.at;
    // By parent, where its family ends in `members`; and until then, where its next member goes.
    uint32_t *ends = mem_alloc(tree->nodes.count, sizeof *ends), count = 0;
    for (size_t node = 1; node < tree->nodes.count; node++)
        ends[nodes[node].parent] += has_sibling(tree, sizes, node);
    for (size_t parent = 0; parent < tree->nodes.count; parent++) {
        count += ends[parent];
        ends[parent] = count - ends[parent];
    }
    uint32_t *members = mem_alloc(count, sizeof *members);
    for (uint32_t node = 1; node < tree->nodes.count; node++)
        if (has_sibling(tree, sizes, node))
            members[ends[nodes[node].parent]++] = node;

    uint32_t *offsets = mem_alloc(tree->nodes.count, sizeof *offsets);
    VEC(struct walk_sibling) family = {0};
    for (size_t parent = 0, at = 0; at < count; parent++, family.count = 0) {
        for (; at < ends[parent]; at++) {
            uint32_t node = members[at], ahead = members[MIN(at + PREFETCH_AHEAD, count - 1)];
            __builtin_prefetch(&nodes[ahead].frame);
            __builtin_prefetch(&sizes[ahead]);
            __builtin_prefetch(ranks ? &ranks[ahead] : NULL);
            VEC_PUSH(family,
                     (struct walk_sibling){ranks ? ~ranks[node] : 0, stack_tree_label(tree, node),
                                           node, sizes[node]});
        }
        sort_siblings(family.at, family.count, ranks);
        for (uint32_t i = 0, offset = 0; i < family.count; offset += family.at[i++].size)
            offsets[family.at[i].node] = offset;
    }
    free(family.at);
    free(members);
    free(ends);
    return offsets;
}

// A node's position follows from its parent's and from the sizes of subtrees, so three passes over
// the array find the order, with no chasing of children.
struct stack_walk stack_walk_begin_ranked(const struct stack_tree *tree, const uint64_t *ranks)
{
    const struct stack_node *nodes = tree->nodes.at;
    uint32_t *sizes = mem_alloc(tree->nodes.count, sizeof *sizes);
    bool *used = stack_tree_used_nodes(tree);
    for (size_t node = tree->nodes.count; node-- > 1;) {
        sizes[node] += used[node];
        sizes[nodes[node].parent] += sizes[node];
    }
    free(used);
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
