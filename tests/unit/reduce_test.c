// A seeded random tree that is reduced fits, keeps the totals of the nodes that stay, and has only
// true stacks.
#include "check.h"

#include "stacks/transform/reduce.h"

enum { NODES = 3000, NAMES = 8 };

static struct stack_tree random_tree(uint64_t seed)
{
    struct stack_tree tree = stack_tree_make();
    for (int i = 0; i < NODES; i++) {
        char name[] = {(char)('a' + check_random(&seed, NAMES)), '\0'};
        uint32_t node = stack_tree_child(&tree, (uint32_t)check_random(&seed, tree.nodes.count),
                                         frames_add_name(&tree.frames, span_of(name)));
        CHECK(stack_tree_add(&tree, 0, node, check_random(&seed, 100), NOWHERE));
    }
    return tree;
}

static void check_reduced(uint64_t seed, struct stack_limit limit)
{
    struct stack_tree whole = random_tree(seed), tree = random_tree(seed);
    stack_reduce(&tree, limit);
    CHECK(tree.caveats.has[CAVEAT_SAMPLED] && stack_tree_total(&tree) == stack_tree_total(&whole));
    size_t count = whole.nodes.count, stayed = 0;
    uint64_t *true_totals = stack_tree_totals(&whole), *totals = stack_tree_totals(&tree);
    uint32_t *originals = mem_alloc(tree.nodes.count, sizeof *originals);
    bool *sampled = mem_alloc(tree.nodes.count, sizeof *sampled);
    uint64_t size = 0;
    for (uint32_t node = 1; node < tree.nodes.count; node++) {
        struct stack_node at = tree.nodes.at[node];
        bool is_marker = span_is(stack_tree_label(&tree, node), FRAME_SAMPLED);
        sampled[node] = sampled[at.parent] || is_marker;
        originals[node] = is_marker ? originals[at.parent]
                                    : stack_tree_child(&whole, originals[at.parent], at.frame);
        CHECK(originals[node] < count);
        if (!sampled[node]) {
            CHECK(totals[node] == true_totals[originals[node]]);
            CHECK(stack_tree_self(&tree, node) == stack_tree_self(&whole, originals[node]));
            stayed++;
        }
        size += !limit.counts_stacks ? 1 : stack_tree_self(&tree, node) ? at.depth : 0;
    }
    CHECK(stayed > 0 && size <= limit.most && size > limit.most / 3);
    free(sampled);
    free(originals);
    free(totals);
    free(true_totals);
    stack_tree_free(&tree);
    stack_tree_free(&whole);
}

int main(void)
{
    for (uint64_t seed = 1; seed <= 20; seed++)
        check_reduced(seed, (struct stack_limit){"the viewer", 500 + 50 * seed, seed % 2});
    struct stack_tree small = check_tree_of("a 1\na;b 2\n");
    stack_reduce(&small, (struct stack_limit){"the viewer", 3, .counts_stacks = true});
    CHECK(small.nodes.count == 3 && !small.caveats.has[CAVEAT_SAMPLED]);
    stack_tree_free(&small);
    return 0;
}
