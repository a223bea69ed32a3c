#include "stacks/transform/trim.h"

#include "stacks/rewrite.h"

struct trimming {
    enum stack_trim trim;
    const bool *marked;
    bool *inside; // by old node, whether its stack has a marked frame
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
        return stack_image_at(STACK_ROOT);
    uint32_t image = stack_tree_child(rewrite->tree, base, old.frame);
    return (struct stack_image){t->trim == STACK_KEEP && !inside ? STACK_ROOT : image, image};
}

void stack_trim(struct stack_tree *tree, enum stack_trim trim, const bool *marked)
{
    struct trimming trimming = {trim, marked, mem_alloc(tree->nodes.count, sizeof(bool))};
    stack_rewrite(tree, map_trimmed, &trimming);
    free(trimming.inside);
}

// The image of a node that is gone. A stack without frames is none, so it gets a stand-in.
static struct stack_image image_in_caller(const struct stack_rewrite *rewrite, uint32_t node,
                                          uint32_t base, const char *stand_in)
{
    if (base != STACK_ROOT)
        return stack_image_at(base);
    struct stack_tree *tree = rewrite->tree;
    uint32_t frame =
        stand_in ? frames_add(&tree->frames, span_of(stand_in)) : rewrite->old[node].frame;
    return (struct stack_image){stack_tree_child(tree, base, frame), base};
}

// The stack `base`, with its last frame moved to the position that `hidden` has.
static uint32_t hand_up_line(struct stack_tree *tree, uint32_t base, struct frame hidden,
                             const char *stand_in)
{
    struct span name = span_of(stand_in);
    if (base != STACK_ROOT && stack_tree_frame(tree, base).kind != FRAME_THREAD) {
        name = stack_tree_frame(tree, base).name;
        base = tree->nodes.at[base].parent;
    }
    return stack_tree_child(tree, base,
                            frames_add_position(&tree->frames, name, hidden.file, hidden.line));
}

static struct stack_image map_hidden(const struct stack_rewrite *rewrite, uint32_t node,
                                     uint32_t base)
{
    const struct stack_hiding *hiding = rewrite->context;
    struct stack_tree *tree = rewrite->tree;
    uint32_t frame = rewrite->old[node].frame;
    if (!hiding->marked[frame])
        return stack_image_at(stack_tree_child(tree, base, frame));
    if (hiding->hands_up_lines && frames_get(&tree->frames, frame).line)
        base = hand_up_line(tree, base, frames_get(&tree->frames, frame), hiding->stand_in);
    return image_in_caller(rewrite, node, base, hiding->stand_in);
}

void stack_trim_hide(struct stack_tree *tree, struct stack_hiding hiding)
{
    stack_rewrite(tree, map_hidden, &hiding);
}

static struct stack_image map_pruned(const struct stack_rewrite *rewrite, uint32_t node,
                                     uint32_t base)
{
    const uint64_t *least = rewrite->context;
    if (rewrite->totals[node] < *least)
        return image_in_caller(rewrite, node, base, FRAME_OTHER);
    return stack_image_at(stack_tree_child(rewrite->tree, base, rewrite->old[node].frame));
}

void stack_trim_prune(struct stack_tree *tree, uint64_t least)
{
    stack_rewrite(tree, map_pruned, &least);
}
