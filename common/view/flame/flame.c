#include "view/flame/flame.h"

#include "stacks/walk.h"
#include "summary/landmark.h"

enum { MAJOR_SHARE = SHARE_PERCENT / 2 };

// Returns the total costs by node, and leaves each stack with its width for a weight.
static struct flame_cost *take_costs(struct stack_tree *tree, uint32_t frame_before)
{
    struct flame_cost *totals = mem_alloc(tree->nodes.count, sizeof *totals);
    struct stack_node *nodes = tree->nodes.at;
    for (size_t node = 1; node < tree->nodes.count; node++) {
        if (nodes[node].frame != frame_before) {
            totals[node].after = nodes[node].self;
            continue;
        }
        struct stack_node *stack = &nodes[nodes[node].parent];
        totals[nodes[node].parent].before = nodes[node].self;
        tree->total -= MIN(stack->self, nodes[node].self);
        stack->self = MAX(stack->self, nodes[node].self);
        nodes[node].self = 0;
    }
    for (size_t node = tree->nodes.count; node-- > 1;)
        flame_cost_add(&totals[nodes[node].parent], totals[node]);
    return totals;
}

// `totals` is by node, or NULL.
static void list_frames(struct flame *flame, const struct stack_tree *tree,
                        const struct flame_cost *totals)
{
    uint64_t *widths = stack_tree_totals(tree);
    struct stack_walk walk = stack_walk_begin_ranked(tree, widths);
    struct landmarks landmarks = landmarks_make(tree, widths);
    struct flame_frame *frames = flame->frames = mem_alloc(walk.count + 1, sizeof *frames);
    frames[0] = (struct flame_frame){widths[STACK_ROOT], FLAME_NAME_ALL, (uint32_t)walk.count + 1};
    uint32_t count = 1, inside = 0, depth = 0;
    for (enum stack_step step; (step = stack_walk_next(&walk));) {
        // Until a frame is left, its `end` holds the index of its caller.
        if (step == STACK_ENTER) {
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
    if (totals) {
        flame->totals = mem_alloc(count, sizeof *totals);
        for (uint32_t i = 0; i < count; i++)
            flame->totals[i] = totals[i ? walk.order[i - 1] : STACK_ROOT];
    }
    landmarks_free(&landmarks);
    stack_walk_end(&walk);
    free(widths);
}

struct flame flame_make(struct stack_tree *tree)
{
    uint32_t frame_before = intern_find(&tree->frames.labels, span_of(FRAME_BEFORE));
    struct flame flame = {
        .names = flame_names_make(&tree->frames),
        .differential = frame_before != NO_ID,
        .unit = unit_as_multiple(unit_is_known(tree->unit) ? tree->unit : unit_named("units")),
        .decimals = tree->decimals,
    };
    struct flame_cost *totals = flame.differential ? take_costs(tree, frame_before) : NULL;
    list_frames(&flame, tree, totals);
    free(totals);
    return flame;
}

void flame_free(struct flame *flame)
{
    free(flame->frames);
    free(flame->totals);
    flame_names_free(&flame->names);
}

static bool has_major_share(uint64_t part, uint64_t whole)
{
    return part && part >= share_at_least(whole, MAJOR_SHARE);
}

bool flame_is_major(const struct flame *flame, uint32_t index)
{
    return has_major_share(flame->frames[index].width, flame->frames[0].width) ||
           has_major_share(flame_total(flame, index).after, flame_total(flame, 0).after);
}

const char *flame_change_class(struct flame_cost cost)
{
    static const unsigned steps[] = {FLAME_CHANGE_STEPS};
    static const char *const more[] = {"more c0", "more c1", "more c2", "more c3"};
    static const char *const less[] = {"less c0", "less c1", "less c2", "less c3"};
    uint64_t most = MAX(cost.before, cost.after), change = flame_cost_change(cost);
    if (change == 0)
        return "same";
    if (change == most)
        return cost.after ? "new" : "gone";
    size_t strength = 0;
    while (strength < COUNT_OF(steps) && (wide_t)change * 100 >= (wide_t)most * steps[strength])
        strength++;
    return cost.after > cost.before ? more[strength] : less[strength];
}
