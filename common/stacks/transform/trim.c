#include "stacks/transform/trim.h"

#include "stacks/rewrite.h"
#include "stacks/transform/shape.h"

struct trimming {
    enum stack_trim trim;
    const bool *marked;
    bool *inside;      // by old node, whether its stack has a marked frame
    bool *keeps_calls; // by old node, for STACK_KEEP; may be NULL
};

static struct stack_image map_trimmed(const struct stack_rewrite *rewrite, uint32_t node,
                                      uint32_t base)
{
    const struct trimming *t = rewrite->context;
    struct stack_node old = rewrite->old[node];
    bool inside = t->inside[node] = t->inside[old.parent] || t->marked[old.frame];
    if (t->trim == STACK_UNTIL && t->inside[old.parent])
        return stack_image_at(base);
    if ((t->trim == STACK_DROP && inside) || (t->trim == STACK_FROM && !inside))
        return (struct stack_image){STACK_ROOT, base};
    struct stack_image image = stack_rewrite_keep(rewrite, base, old.frame);
    if (t->trim == STACK_KEEP && !inside) {
        image.self = STACK_ROOT;
        image.calls = t->keeps_calls && t->keeps_calls[node] ? image.calls : STACK_ROOT;
    }
    return image;
}

// For each node, whether views show a marked frame at or below it. The caller frees the array.
static bool *find_callers(struct stack_tree *tree, const bool *marked)
{
    struct stack_tree shown = stack_tree_make();
    uint32_t *images = stack_shape_shown_nodes(tree, &shown);
    bool *used = stack_tree_used_nodes(tree);
    bool *leads = mem_alloc(shown.nodes.count, sizeof *leads);
    bool *callers = mem_alloc(tree->nodes.count, sizeof *callers);
    for (size_t node = 1; node < tree->nodes.count; node++)
        leads[images[node]] |= used[node] && marked[tree->nodes.at[node].frame];
    for (size_t node = shown.nodes.count; node-- > 1;)
        leads[shown.nodes.at[node].parent] |= leads[node];
    for (size_t node = 1; node < tree->nodes.count; node++)
        callers[node] = leads[images[node]];
    free(leads);
    free(used);
    free(images);
    stack_tree_free(&shown);
    return callers;
}

void stack_trim(struct stack_tree *tree, enum stack_trim trim, const bool *marked)
{
    struct trimming trimming = {trim, marked, mem_alloc(tree->nodes.count, sizeof(bool))};
    if (trim == STACK_KEEP && stack_tree_has_calls(tree))
        trimming.keeps_calls = find_callers(tree, marked);
    stack_rewrite(tree, map_trimmed, &trimming);
    free(trimming.inside);
    free(trimming.keeps_calls);
}

// The image of a node that is gone. A stack without frames is none, so it gets a stand-in.
static struct stack_image image_in_caller(const struct stack_rewrite *rewrite, uint32_t node,
                                          uint32_t base, const char *stand_in)
{
    struct stack_tree *tree = rewrite->tree;
    if (tree->nodes.at[base].depth > 0)
        return stack_image_at(base);
    uint32_t frame =
        stand_in ? frames_add_name(&tree->frames, span_of(stand_in)) : rewrite->old[node].frame;
    return (struct stack_image){stack_tree_child(tree, base, frame), base};
}

// The stack `base`, with its last frame moved to the position that `hidden` has.
static uint32_t hand_up_line(struct stack_tree *tree, uint32_t base, struct frame hidden,
                             const char *stand_in)
{
    hidden.function = (struct function){span_of(stand_in)};
    if (tree->nodes.at[base].depth > 0 &&
        stack_tree_frame(tree, base).function.kind != FUNCTION_THREAD) {
        hidden.function = stack_tree_frame(tree, base).function;
        base = tree->nodes.at[base].parent;
    }
    return stack_tree_child(tree, base, frames_add(&tree->frames, hidden));
}

static struct stack_image map_hidden(const struct stack_rewrite *rewrite, uint32_t node,
                                     uint32_t base)
{
    const struct stack_hiding *hiding = rewrite->context;
    struct stack_tree *tree = rewrite->tree;
    uint32_t frame = rewrite->old[node].frame;
    if (!hiding->marked[frame])
        return stack_rewrite_keep(rewrite, base, frame);
    // A position that no label shows is not worth a stand-in.
    struct frame_record hidden = tree->frames.list.at[frame];
    if (hiding->hands_up_lines && hidden.line && (hidden.labelled || tree->nodes.at[base].depth))
        base = hand_up_line(tree, base, frames_get(&tree->frames, frame), hiding->stand_in);
    return image_in_caller(rewrite, node, base, hiding->stand_in);
}

void stack_trim_hide(struct stack_tree *tree, struct stack_hiding hiding)
{
    stack_rewrite(tree, map_hidden, &hiding);
}

static struct stack_image map_shown(const struct stack_rewrite *rewrite, uint32_t node,
                                    uint32_t base)
{
    const struct stack_hiding *showing = rewrite->context;
    struct stack_tree *tree = rewrite->tree;
    uint32_t frame = rewrite->old[node].frame;
    if (showing->marked[frame] || frames_kind(&tree->frames, frame) == FUNCTION_THREAD)
        return stack_rewrite_keep(rewrite, base, frame);
    if (!stack_tree_is_thread(tree, base, STACK_THREADS_TID))
        return image_in_caller(rewrite, node, base, showing->stand_in);
    frame = frames_add_name(&tree->frames, span_of(showing->stand_in));
    return (struct stack_image){stack_tree_child(tree, base, frame), base};
}

void stack_trim_show(struct stack_tree *tree, const bool *marked)
{
    stack_rewrite(tree, map_shown, &(struct stack_hiding){marked, FRAME_HIDDEN});
}

struct pruning {
    uint64_t *totals;
    uint32_t *images; // by node, the index of its total
    uint64_t least;
};

static struct stack_image map_pruned(const struct stack_rewrite *rewrite, uint32_t node,
                                     uint32_t base)
{
    const struct pruning *pruning = rewrite->context;
    if (pruning->totals[pruning->images[node]] < pruning->least)
        return image_in_caller(rewrite, node, base, FRAME_OTHER);
    return stack_rewrite_keep(rewrite, base, rewrite->old[node].frame);
}

void stack_trim_prune(struct stack_tree *tree, uint64_t least)
{
    struct stack_tree shown = stack_tree_make();
    struct pruning pruning = {.images = stack_shape_shown_nodes(tree, &shown), least};
    for (size_t node = 1; node < tree->nodes.count; node++)
        *event_slot(shown.events.at, pruning.images[node]) += stack_tree_self(tree, node);
    pruning.totals = stack_tree_totals(&shown);
    stack_tree_free(&shown);
    stack_rewrite(tree, map_pruned, &pruning);
    free(pruning.totals);
    free(pruning.images);
}
