#include "stacks/transform/reduce.h"

#include "stacks/rewrite.h"
#include "stacks/transform/shape.h"

// The least total is found to within this part of itself.
enum { PRECISION = 8 };

// Light stacks under one caller, of which one takes the cost of all.
struct batch {
    uint64_t weight;
    uint32_t pick;  // an old node
    uint32_t image; // the new node, once there is one
};

struct reduction {
    const struct stack_tree *tree;
    struct stack_limit limit;
    uint64_t *totals; // by node, as the viewer shows them
    uint64_t least;   // total of a node that stays, and weight of a full batch
    VEC(struct batch) batches;
    uint32_t *callers; // by node, the innermost that stays in its stack
    uint32_t *batch;   // by node, its batch; of one that stays, that being filled, or NO_ID
    uint32_t marker;   // the frame
};

// Each stack of a batch is picked with a chance in proportion to its cost. `seed` is the state of
// Knuth's linear congruential generator, so that the same input gives the same output.
static uint32_t add_to_batch(struct reduction *r, uint32_t node, uint64_t *seed)
{
    uint32_t *open = &r->batch[r->callers[node]];
    if (*open == NO_ID || r->batches.at[*open].weight >= r->least) {
        *open = (uint32_t)r->batches.count;
        VEC_PUSH(r->batches, (struct batch){0});
    }
    struct batch *batch = &r->batches.at[*open];
    uint64_t self = stack_tree_self(r->tree, node);
    batch->weight += self;
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    if (((wide_t)*seed * batch->weight >> 64) < self)
        batch->pick = node;
    return *open;
}

// Makes the batches for this least total, and says whether the tree would then fit.
static bool plan(struct reduction *r, uint64_t least)
{
    const struct stack_node *nodes = r->tree->nodes.at;
    uint64_t size = 0, seed = 0;
    r->least = least;
    r->batches.count = 0;
    for (uint32_t node = 0; node < r->tree->nodes.count; node++) {
        bool stays = r->totals[node] >= least || nodes[node].depth == 0;
        bool has_self = stack_tree_self(r->tree, node) > 0;
        r->callers[node] = stays ? node : r->callers[nodes[node].parent];
        r->batch[node] = !stays && has_self ? add_to_batch(r, node, &seed) : NO_ID;
        if (stays)
            size += !r->limit.counts_stacks ? 1 : has_self ? nodes[node].depth : 0;
    }
    for (size_t i = 0; i < r->batches.count; i++) {
        uint32_t pick = r->batches.at[i].pick;
        size +=
            1 + nodes[pick].depth - (r->limit.counts_stacks ? 0 : nodes[r->callers[pick]].depth);
    }
    return size <= r->limit.most;
}

static struct stack_image map_reduced(const struct stack_rewrite *rewrite, uint32_t node,
                                      uint32_t base)
{
    const struct reduction *r = rewrite->context;
    uint32_t caller = r->callers[node];
    if (caller == node)
        return stack_rewrite_keep(rewrite, base, rewrite->old[node].frame);
    if (r->batch[node] == NO_ID)
        return (struct stack_image){STACK_ROOT, base};
    struct batch *batch = &r->batches.at[r->batch[node]];
    if (batch->image == STACK_ROOT)
        batch->image = stack_rewrite_graft(
            rewrite, stack_tree_child(rewrite->tree, base, r->marker), batch->pick,
            rewrite->old[batch->pick].depth - rewrite->old[caller].depth);
    return (struct stack_image){batch->image, base};
}

static void apply(struct stack_tree *tree, struct reduction *r)
{
    uint64_t sampled = 0;
    for (size_t i = 0; i < r->batches.count; i++)
        sampled += r->batches.at[i].weight;
    r->marker = frames_add_name(&tree->frames, span_of(FRAME_SAMPLED));
    stack_rewrite(tree, map_reduced, r);
    stack_tree_note_sampling(tree, r->least, true);
    diag_note("%s cannot take the whole tree, so the lightest calls, with %.3g%% of the cost, are "
              "a sample below " FRAME_SAMPLED "; each frame above that keeps its exact total, but "
              "sums by function are approximate; collapsed-filter --from keeps more of one part",
              r->limit.viewer, 100 * (double)sampled / (double)stack_tree_total(tree));
}

// Gives each node that has a total the sum of all with the same functions in their stacks.
static void merge_totals(const struct stack_tree *tree, uint64_t *totals)
{
    uint32_t *merged = stack_shape_number_by_function(tree);
    uint64_t *sums = mem_alloc(tree->nodes.count, sizeof *sums);
    for (uint32_t id = 1; id < tree->nodes.count; id++)
        if (merged[id] || tree->nodes.at[id].parent == STACK_ROOT)
            sums[merged[id]] += totals[id];
    for (uint32_t id = 1; id < tree->nodes.count; id++)
        totals[id] = totals[id] ? sums[merged[id]] : 0;
    free(sums);
    free(merged);
}

void stack_reduce(struct stack_tree *tree, struct stack_limit limit)
{
    size_t count = tree->nodes.count;
    if (!limit.counts_stacks && count <= limit.most)
        return;
    struct reduction r = {tree, limit, stack_tree_totals(tree),
                          .callers = mem_alloc(count, sizeof *r.callers),
                          .batch = mem_alloc(count, sizeof *r.batch)};
    if (limit.merges_by_function)
        merge_totals(tree, r.totals);
    if (!plan(&r, 1)) {
        uint64_t too_fine = 1, least = stack_tree_total(tree);
        while (least - too_fine > 1 + least / PRECISION) {
            uint64_t middle = number_between(too_fine, least);
            *(plan(&r, middle) ? &least : &too_fine) = middle;
        }
        plan(&r, least);
    }
    if (r.batches.count)
        apply(tree, &r);
    free(r.totals);
    free(r.batches.at);
    free(r.callers);
    free(r.batch);
}
