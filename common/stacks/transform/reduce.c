#include "stacks/transform/reduce.h"

#include "stacks/rewrite.h"
#include "stacks/transform/shape.h"

// The least total is found to within this part of itself.
enum { PRECISION = 8 };

// Light stacks under one caller, of which one takes the cost of all.
struct batch {
    uint64_t weight;
    uint32_t pick;  // a node
    uint32_t image; // the node that takes the cost
};

struct reduction {
    const struct stack_tree *tree;
    struct stack_limit limit;
    uint64_t whole_size; // of the tree, as the limit counts
    uint64_t
        *totals;    // by node, as the viewer shows them; a root's is the greatest, so that it stays
    uint64_t least; // total of a node that stays, and weight of a full batch
    VEC(uint32_t) light; // the nodes that do not stay, in their order
    VEC(struct batch) batches;
    uint32_t *callers; // by light node, the innermost node in its stack that stays
    uint32_t *batch;   // by node, its batch; of one that stays, that being filled, or NO_ID
};

// What a node that stays counts against the limit.
static uint64_t size_of(const struct reduction *r, uint32_t node)
{
    if (!r->limit.counts_stacks)
        return 1;
    return stack_tree_self(r->tree, node) ? r->tree->nodes.at[node].depth : 0;
}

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

static void find_light_nodes(struct reduction *r)
{
    r->light.count = 0;
    for (uint32_t node = 0; node < r->tree->nodes.count; node++)
        if (r->totals[node] < r->least)
            VEC_PUSH(r->light, node);
}

// Makes the batches for this least total, and says whether the tree would then fit.
static bool plan(struct reduction *r, uint64_t least)
{
    const struct stack_node *nodes = r->tree->nodes.at;
    uint64_t size = r->whole_size, seed = 0;
    r->least = least;
    r->batches.count = 0;
    memset(r->batch, 0xff, r->tree->nodes.count * sizeof *r->batch);
    find_light_nodes(r);
    for (size_t i = 0; i < r->light.count; i++) {
        __builtin_prefetch(
            &nodes[r->light.at[MIN(i + 4 * (size_t)PREFETCH_AHEAD, r->light.count - 1)]]);
        uint32_t node = r->light.at[i], parent = nodes[node].parent;
        size -= size_of(r, node);
        r->callers[node] = r->totals[parent] >= least ? parent : r->callers[parent];
        if (stack_tree_self(r->tree, node))
            r->batch[node] = add_to_batch(r, node, &seed);
    }
    for (size_t i = 0; i < r->batches.count; i++) {
        uint32_t pick = r->batches.at[i].pick;
        size +=
            1 + nodes[pick].depth - (r->limit.counts_stacks ? 0 : nodes[r->callers[pick]].depth);
    }
    return size <= r->limit.most;
}

// Gives each batch its node: the picked stack, with the marker after the part that stays.
static void add_images(struct stack_tree *tree, struct reduction *r)
{
    uint32_t marker = frames_add_name(&tree->frames, span_of(FRAME_SAMPLED));
    VEC(uint32_t) frames = {0};
    for (size_t i = 0; i < r->batches.count; i++) {
        struct batch *batch = &r->batches.at[i];
        uint32_t caller = r->callers[batch->pick];
        frames.count = 0;
        for (uint32_t node = batch->pick; node != caller; node = tree->nodes.at[node].parent)
            VEC_PUSH(frames, tree->nodes.at[node].frame);
        VEC_PUSH(frames, marker);
        batch->image = stack_tree_descend(tree, caller, frames.at, frames.count);
    }
    free(frames.at);
}

// The light nodes give their values to their batch's image, or lose them if they have no
// batch. The sums are added last, since an image may be such a node if the input had the marker.
static void move_values(const struct reduction *r, struct event *event)
{
    uint64_t *sums = mem_alloc(r->batches.count, sizeof *sums);
    for (size_t i = 0; i < r->light.count && r->light.at[i] < event->values.count; i++) {
        uint32_t node = r->light.at[i];
        if (r->batch[node] != NO_ID)
            sums[r->batch[node]] += event->values.at[node];
        else
            event->total -= event->values.at[node];
        event->values.at[node] = 0;
    }
    for (size_t i = 0; i < r->batches.count; i++)
        *event_slot(event, r->batches.at[i].image) += sums[i];
    free(sums);
}

static struct stack_image map_same(const struct stack_rewrite *rewrite, uint32_t node,
                                   uint32_t base)
{
    return stack_rewrite_keep(rewrite, base, rewrite->old[node].frame);
}

static void apply(struct stack_tree *tree, struct reduction *r)
{
    uint64_t sampled = 0;
    for (size_t i = 0; i < r->batches.count; i++)
        sampled += r->batches.at[i].weight;
    add_images(tree, r);
    for (size_t i = 0; i < tree->events.count; i++)
        move_values(r, &tree->events.at[i]);
    for (size_t i = 0; i < r->light.count && r->light.at[i] < tree->calls.values.count; i++)
        tree->calls.values.at[r->light.at[i]] = 0;
    // Walks pass over nodes without a value, so removing them pays only if they are many.
    if (r->light.count > tree->nodes.count / 2)
        stack_rewrite(tree, map_same, NULL);
    stack_tree_note_sampling(tree, r->least, true);
    diag_note("%s cannot take the whole tree, so the cheapest calls (%.3g%% of the cost) were "
              "replaced by a sample of them under " FRAME_SAMPLED
              "; the other frames keep their exact totals, but sums by function are approximate; "
              "for more detail, select one part with collapsed-filter --from",
              r->limit.viewer, 100 * (double)sampled / (double)stack_tree_total(tree));
}

// False if no two nodes can have the same functions in their stacks.
static bool has_threads_or_positions(const struct frames *frames)
{
    bool *seen = mem_alloc(functions_count(&frames->functions), sizeof *seen), found = false;
    for (uint32_t frame = 0; !found && frame < frames_count(frames); frame++) {
        uint32_t function = frames->list.at[frame].function;
        found = seen[function] || frames_kind(frames, frame) != FUNCTION_CODE;
        seen[function] = true;
    }
    free(seen);
    return found;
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
    struct reduction r = {tree, limit, .totals = stack_tree_totals(tree),
                          .callers = mem_alloc(count, sizeof *r.callers),
                          .batch = mem_alloc(count, sizeof *r.batch)};
    if (limit.merges_by_function && has_threads_or_positions(&tree->frames))
        merge_totals(tree, r.totals);
    for (uint32_t node = 0; node < count; node++) {
        r.whole_size += size_of(&r, node);
        if (tree->nodes.at[node].depth == 0)
            r.totals[node] = UINT64_MAX;
    }
    if (!plan(&r, 1)) {
        uint64_t too_fine = 1, least = stack_tree_total(tree);
        while (least - too_fine > 1 + least / PRECISION) {
            uint64_t middle = number_between(too_fine, least);
            *(plan(&r, middle) ? &least : &too_fine) = middle;
        }
        if (r.least != least)
            plan(&r, least);
    }
    if (r.batches.count)
        apply(tree, &r);
    free(r.totals);
    free(r.light.at);
    free(r.batches.at);
    free(r.callers);
    free(r.batch);
}
