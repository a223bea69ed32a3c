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
        if (totals[node] == 0)
            continue;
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

// Both threads have each stack, at two lines, and the second thread has little of the cost.
static struct stack_tree threaded_tree(uint64_t seed)
{
    struct stack_tree shape = random_tree(seed), tree = stack_tree_make();
    uint32_t *nodes = mem_alloc(shape.nodes.count, sizeof *nodes);
    for (uint64_t copy = 0; copy < 4; copy++) {
        nodes[STACK_ROOT] = stack_tree_thread(&tree, span_of("t"), copy / 2, span_of(""));
        for (uint32_t id = 1; id < shape.nodes.count; id++) {
            struct frame frame = {stack_tree_frame(&shape, id).function, .line = 1 + copy % 2};
            nodes[id] = stack_tree_child(&tree, nodes[shape.nodes.at[id].parent],
                                         frames_add(&tree.frames, frame));
            uint64_t self = stack_tree_self(&shape, id) * (copy < 2 ? 1000 : 1);
            CHECK(stack_tree_add(&tree, 0, nodes[id], self, NOWHERE));
        }
    }
    free(nodes);
    stack_tree_free(&shape);
    return tree;
}

static void check_merged(uint64_t seed)
{
    struct stack_tree tree = threaded_tree(seed), shape = random_tree(seed);
    stack_reduce(&tree, (struct stack_limit){"the viewer", 4000, .merges_by_function = true});
    CHECK(tree.caveats.has[CAVEAT_SAMPLED] && tree.nodes.count <= 4000);
    uint64_t *true_totals = stack_tree_totals(&shape), *totals = stack_tree_totals(&tree);
    uint64_t *sums = mem_alloc(shape.nodes.count, sizeof *sums);
    uint32_t *originals = mem_alloc(tree.nodes.count, sizeof *originals);
    for (uint32_t node = 1; node < tree.nodes.count; node++) {
        struct stack_node at = tree.nodes.at[node];
        struct span name = stack_tree_label(&tree, node);
        if (originals[at.parent] == NO_ID || span_is(name, FRAME_SAMPLED)) {
            originals[node] = NO_ID;
        } else if (at.depth) {
            originals[node] = stack_tree_child(&shape, originals[at.parent],
                                               frames_add_name(&shape.frames, name));
            sums[originals[node]] += totals[node];
        }
    }
    size_t stayed = 0;
    for (uint32_t node = 1; node < shape.nodes.count; node++) {
        CHECK(sums[node] == 0 || sums[node] == 2002 * true_totals[node]);
        stayed += sums[node] > 0;
    }
    CHECK(stayed > 20);
    free(originals);
    free(sums);
    free(totals);
    free(true_totals);
    stack_tree_free(&shape);
    stack_tree_free(&tree);
}

// Few nodes go here, so the tree is changed in place. It has the marker already, as a light node.
static void check_in_place(void)
{
    struct stack_tree tree =
        check_tree_of("a 90\nb 90\nc 90\nd 90\ne 90\nf 90\n[sampled];x 1\nx 1\ny 1\nz 1\n");
    stack_tree_further_event(&tree, span_of("more"));
    for (uint32_t node = 1; node < tree.nodes.count; node++) {
        CHECK(stack_tree_add(&tree, 1, node, 10, NOWHERE));
        stack_tree_add_calls(&tree, node, 1);
    }
    stack_reduce(&tree, (struct stack_limit){"the viewer", 9, .counts_stacks = true});
    CHECK(tree.caveats.has[CAVEAT_SAMPLED]);
    uint64_t *totals = stack_tree_totals(&tree), *more = stack_tree_sums(&tree, &tree.events.at[1]);
    uint64_t *calls = stack_tree_sums(&tree, &tree.calls);
    uint32_t marker =
        stack_tree_child(&tree, STACK_ROOT, frames_add_name(&tree.frames, span_of(FRAME_SAMPLED)));
    CHECK(totals[STACK_ROOT] == 544 && totals[marker] == 4);
    CHECK(more[STACK_ROOT] == 100 && tree.events.at[1].total == 100 && more[marker] == 40);
    CHECK(calls[STACK_ROOT] == 6);
    free(calls);
    free(more);
    free(totals);
    stack_tree_free(&tree);
}

int main(void)
{
    for (uint64_t seed = 1; seed <= 5; seed++)
        check_merged(seed);
    for (uint64_t seed = 1; seed <= 20; seed++)
        check_reduced(seed, (struct stack_limit){"the viewer", 500 + 50 * seed, seed % 2});
    check_in_place();
    struct stack_tree small = check_tree_of("a 1\na;b 2\n");
    stack_reduce(&small, (struct stack_limit){"the viewer", 3, .counts_stacks = true});
    CHECK(small.nodes.count == 3 && !small.caveats.has[CAVEAT_SAMPLED]);
    stack_tree_free(&small);
    return 0;
}
