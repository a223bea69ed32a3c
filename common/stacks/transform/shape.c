#include "stacks/transform/shape.h"

#include <assert.h>

#include "stacks/rewrite.h"

struct shape_renaming {
    const uint32_t *renamed; // by frame
    bool changed;            // some stack
};

static struct stack_image map_frame(const struct stack_rewrite *rewrite, uint32_t node,
                                    uint32_t base)
{
    struct shape_renaming *renaming = rewrite->context;
    uint32_t old = rewrite->old[node].frame, frame = renaming->renamed[old];
    renaming->changed |= frame != old;
    return stack_image_at(stack_tree_child(rewrite->tree, base, frame));
}

// Frees `renamed`, which gives the new frame for each of `count`. Says whether any stack changed.
static bool replace_frames(struct stack_tree *tree, uint32_t *renamed, uint32_t count)
{
    struct shape_renaming renaming = {renamed};
    uint32_t unchanged = 0;
    while (unchanged < count && renamed[unchanged] == unchanged)
        unchanged++;
    if (unchanged < count)
        stack_rewrite(tree, map_frame, &renaming);
    free(renamed);
    return renaming.changed;
}

bool stack_shape_rename(struct stack_tree *tree, text_rewriter *relabel, void *context)
{
    uint32_t count = frames_count(&tree->frames), *renamed = mem_alloc(count, sizeof *renamed);
    struct buf label = {0};
    for (uint32_t frame = 0; frame < count; frame++) {
        label.size = 0;
        bool changed = relabel(context, frames_label(&tree->frames, frame), &label);
        renamed[frame] = changed ? frames_add(&tree->frames, buf_span(&label)) : frame;
    }
    buf_free(&label);
    return replace_frames(tree, renamed, count);
}

void stack_shape_merge_lines(struct stack_tree *tree)
{
    replace_frames(tree, frames_functions(&tree->frames), frames_count(&tree->frames));
}

struct shape_shortening {
    uint32_t *depths; // by old node, below its thread
    uint64_t most;
    uint32_t gap; // the frame
};

// Past the limit, a node's base is the gap that its stacks all share.
static struct stack_image map_deep_stack(const struct stack_rewrite *rewrite, uint32_t node,
                                         uint32_t base)
{
    const struct shape_shortening *shortening = rewrite->context;
    struct stack_tree *tree = rewrite->tree;
    size_t inner = shortening->most / 2;
    if (shortening->depths[node] <= shortening->most)
        return stack_image_at(stack_tree_child(tree, base, rewrite->old[node].frame));
    if (shortening->depths[node] == shortening->most + 1) {
        for (size_t i = 0; i <= inner; i++)
            base = tree->nodes.at[base].parent;
        base = stack_tree_child(tree, base, shortening->gap);
    }
    if (rewrite->old[node].self == 0)
        return stack_image_at(base);
    return (struct stack_image){stack_rewrite_graft(rewrite, base, node, inner), base};
}

uint64_t stack_shape_shorten(struct stack_tree *tree, uint64_t most, enum stack_threads threads)
{
    assert(most >= 3);
    uint32_t shallow = 0;
    while (shallow < tree->nodes.count && tree->nodes.at[shallow].depth <= most)
        shallow++;
    if (shallow == tree->nodes.count)
        return 0;
    uint32_t *depths = mem_alloc(tree->nodes.count, sizeof *depths);
    uint64_t too_deep = 0;
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        depths[node] =
            depths[tree->nodes.at[node].parent] + !stack_tree_is_thread(tree, node, threads);
        too_deep += depths[node] > most && tree->nodes.at[node].self;
    }
    if (too_deep) {
        struct shape_shortening shortening = {depths, most,
                                              frames_add(&tree->frames, span_of("[...]"))};
        stack_rewrite(tree, map_deep_stack, &shortening);
    }
    free(depths);
    return too_deep;
}

struct ranked_frame {
    uint64_t weight; // of all stacks through it, once for each time
    struct span label;
    uint32_t id;
};

static int compare_ranks(const void *left, const void *right)
{
    const struct ranked_frame *a = left, *b = right;
    return a->weight != b->weight ? compare_numbers(b->weight, a->weight)
                                  : span_compare(a->label, b->label);
}

// All frames, the heaviest first. `*used` is how many have weight. The caller frees the array.
static struct ranked_frame *rank_frames(const struct stack_tree *tree, enum stack_threads threads,
                                        uint32_t *used)
{
    uint32_t count = frames_count(&tree->frames);
    struct ranked_frame *ranks = mem_alloc(count, sizeof *ranks);
    for (uint32_t frame = 0; frame < count; frame++)
        ranks[frame] = (struct ranked_frame){0, frames_label(&tree->frames, frame), frame};
    uint64_t *totals = stack_tree_totals(tree);
    *used = 0;
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        struct ranked_frame *rank = &ranks[tree->nodes.at[node].frame];
        if (totals[node] && !stack_tree_is_thread(tree, node, threads)) {
            *used += rank->weight == 0;
            rank->weight = add_saturating(rank->weight, totals[node]);
        }
    }
    free(totals);
    mem_sort(ranks, count, sizeof *ranks, compare_ranks);
    return ranks;
}

struct stack_folding stack_shape_fold(struct stack_tree *tree, uint32_t most,
                                      enum stack_threads threads)
{
    struct stack_folding folding = {0};
    if (frames_count(&tree->frames) <= most)
        return folding;
    uint32_t other = frames_add(&tree->frames, span_of(FRAME_OTHER)), used;
    struct ranked_frame *ranks = rank_frames(tree, threads, &used);
    if (used > most) {
        uint32_t count = frames_count(&tree->frames), *renamed = mem_alloc(count, sizeof *renamed);
        for (uint32_t rank = 0; rank < count; rank++)
            renamed[ranks[rank].id] = rank + 1 >= most && rank < used ? other : ranks[rank].id;
        folding.frames = used - most + 1;
        for (uint32_t node = 1; node < tree->nodes.count; node++)
            if (renamed[tree->nodes.at[node].frame] == other)
                folding.self += tree->nodes.at[node].self;
        replace_frames(tree, renamed, count);
    }
    free(ranks);
    return folding;
}
