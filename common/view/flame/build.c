#include "view/flame/build.h"

#include "stacks/walk.h"
#include "summary/landmark.h"
#include "view/flame/change.h"
#include "view/flame/costs.h"
#include "view/meaning.h"

// By node. The caller frees the array.
static uint64_t *find_widths(const struct stack_tree *tree)
{
    if (!tree->is_differential)
        return stack_tree_totals(tree);
    struct event greater = {0};
    for (size_t node = 1; node < tree->nodes.count; node++)
        *event_slot(&greater, node) =
            MAX(stack_tree_self(tree, node), event_value(&tree->events.at[1], node));
    uint64_t *widths = stack_tree_sums(tree, &greater);
    event_free(&greater);
    return widths;
}

// `order` is that of the walk.
static void add_totals(struct flame *flame, const struct stack_tree *tree, const uint32_t *order)
{
    uint64_t *after = stack_tree_totals(tree), *before = stack_tree_sums(tree, &tree->events.at[1]);
    flame->totals = mem_alloc(flame->count, sizeof *flame->totals);
    for (uint32_t i = 0; i < flame->count; i++) {
        uint32_t node = i ? order[i - 1] : STACK_ROOT;
        flame->totals[i] = (struct flame_cost){before[node], after[node]};
    }
    free(before);
    free(after);
}

static void list_frames(struct flame *flame, const struct stack_tree *tree)
{
    uint64_t *widths = find_widths(tree);
    struct stack_walk walk = stack_walk_begin_ranked(tree, widths);
    struct landmarks landmarks = landmarks_make(tree, widths);
    struct flame_frame *frames = flame->frames = mem_alloc(walk.count + 1, sizeof *frames);
    frames[0] = (struct flame_frame){widths[STACK_ROOT], FLAME_NAME_ALL, (uint32_t)walk.count + 1};
    uint32_t count = 1, inside = 0, depth = 0;
    for (enum stack_step step; (step = stack_walk_next(&walk));) {
        // Until a frame is left, its `end` holds the index of its caller.
        if (step == STACK_ENTER) {
            uint32_t ahead = walk.order[MIN(count + (size_t)PREFETCH_AHEAD, walk.count) - 1];
            PREFETCH_ITEM(&tree->nodes.at[ahead]);
            __builtin_prefetch(&widths[ahead]);
            frames[count] = (struct flame_frame){
                widths[walk.node], FLAME_NAME_FIRST + tree->nodes.at[walk.node].frame, inside,
                (float)landmarks_enter(&landmarks, walk.node), ++depth & INT32_MAX};
            inside = count++;
        } else {
            uint32_t caller = frames[inside].end;
            frames[inside].end = count;
            inside = caller;
            depth--;
            landmarks_leave(&landmarks, walk.node);
        }
    }
    flame->count = count;
    if (tree->is_differential)
        add_totals(flame, tree, walk.order);
    landmarks_free(&landmarks);
    stack_walk_end(&walk);
    free(widths);
}

struct flame flame_build(struct stack_tree *tree)
{
    const struct event *event = tree->events.at;
    struct flame flame = {
        .names = flame_names_make(&tree->frames),
        .differential = tree->is_differential,
        .approximate_self = tree->caveats.moves_self,
        .approximate_inclusive = caveats_move_inclusive(&tree->caveats),
        .scale = event_scale(event),
        .unit = unit_is_known(event->unit) ? event->unit.name : span_of("units"),
    };
    if (flame.scale.nanoseconds || flame.scale.is_bytes)
        flame.unit = span_of("");
    meaning_add(&flame.notes, event, &tree->headers);
    meaning_add_peak(&flame.notes, event, &tree->headers, event_scale(event), "");
    caveats_describe(&flame.notes, &tree->caveats, "");
    list_frames(&flame, tree);
    flame_sum_functions(&flame);
    flame_sum_lines(&flame, &tree->frames, &tree->caveats);
    if (flame.differential)
        flame_measure_noise(&flame, tree);
    return flame;
}
