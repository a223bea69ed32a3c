#include "stacks/transform/lines.h"

#include "stacks/label.h"
#include "stacks/rewrite.h"
#include "stacks/transform/shape.h"
#include "stacks/transform/trim.h"

// The frame is labelled as ours are, so that a pattern can still name its line.
uint32_t stack_lines_read_position(struct frames *frames, uint32_t id)
{
    struct frame frame;
    if (!frames->list.at[id].labelled || !label_parse_foreign(frames_label(frames, id), &frame))
        return id;
    frame.labelled = true;
    return frames_add(frames, frame);
}

static uint32_t read_position(void *unused, struct frames *frames, uint32_t id)
{
    (void)unused;
    return stack_lines_read_position(frames, id);
}

bool stack_lines_is_nested(const struct frames *frames, uint32_t id, uint32_t caller)
{
    struct frame_record inner = frames->list.at[id], outer = frames->list.at[caller];
    return inner.file && inner.line && inner.file == outer.file && inner.line == outer.line &&
           inner.function != outer.function;
}

// The context marks the old nodes that lose their positions.
static struct stack_image map_nested(const struct stack_rewrite *rewrite, uint32_t node,
                                     uint32_t base)
{
    struct frames *frames = &rewrite->tree->frames;
    uint32_t frame = rewrite->old[node].frame;
    if (((const bool *)rewrite->context)[node])
        frame = frames_add_record(
            frames, (struct frame_record){.function = frames->list.at[frame].function});
    return stack_rewrite_keep(rewrite, base, frame);
}

static void merge_nested(struct stack_tree *tree)
{
    // By node, the innermost frame of its stack that keeps a position, or NO_ID.
    uint32_t *placed = mem_alloc_ids(tree->nodes.count);
    bool *nested = mem_alloc(tree->nodes.count, sizeof *nested), any = false;
    for (size_t id = 1; id < tree->nodes.count; id++) {
        struct stack_node node = tree->nodes.at[id];
        uint32_t caller = placed[node.parent];
        any |= nested[id] =
            caller != NO_ID && stack_lines_is_nested(&tree->frames, node.frame, caller);
        bool keeps = !nested[id] && frame_has_position(frames_get(&tree->frames, node.frame));
        placed[id] = keeps ? node.frame : caller;
    }
    free(placed);
    if (any)
        stack_rewrite(tree, map_nested, nested);
    free(nested);
}

void stack_lines_assign(struct stack_tree *tree)
{
    stack_shape_replace(tree, read_position, NULL);
    if (!caveats_move_inclusive(&tree->caveats))
        merge_nested(tree);
}

// Whether a frame that is to go has self cost, and a caller that stays to take it.
static bool moves_cost(const struct stack_tree *tree, const bool *going)
{
    bool *has_staying = mem_alloc(tree->nodes.count, sizeof *has_staying), moves = false;
    for (size_t id = 1; !moves && id < tree->nodes.count; id++) {
        struct stack_node node = tree->nodes.at[id];
        has_staying[id] = node.depth && (has_staying[node.parent] || !going[node.frame]);
        moves = has_staying[id] && going[node.frame] && stack_tree_self(tree, id);
    }
    free(has_staying);
    return moves;
}

bool stack_lines_keep(struct stack_tree *tree)
{
    bool *used = stack_tree_used_frames(tree), any = false;
    bool *unplaced = mem_alloc(frames_count(&tree->frames), sizeof *unplaced);
    for (uint32_t id = 0; id < frames_count(&tree->frames); id++) {
        struct frame frame = frames_get(&tree->frames, id);
        any |= used[id] && frame.line;
        unplaced[id] = !frame_has_position(frame);
    }
    free(used);
    if (moves_cost(tree, unplaced))
        caveats_note_regrouping(&tree->caveats);
    stack_trim_hide(tree, (struct stack_hiding){unplaced, NULL});
    free(unplaced);
    return any || diag_error(NOWHERE,
                             "the profile has no line numbers; record native code with cg-record "
                             "--lines, and give --lines to any converter earlier in the pipeline; "
                             "collapsed-report(1) lists the profilers that record lines");
}
