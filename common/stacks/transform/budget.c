// A function is light if it costs under a part of the grain. The grain is the finest whose sample
// fits with the light functions cut to their innermost frames.
//
// The room is then handed out in rounds, each from the heaviest stack down: one frame for every
// stack, all frames for those that are not light, a few for the rest, and last all for the rest. So
// what is left over makes light stacks whole again, and a budget that no grain can meet is kept.
#include "stacks/transform/budget.h"

#include <inttypes.h>

#include "base/table/rank.h"
#include "base/text/decimal.h"
#include "stacks/rewrite.h"
#include "stacks/transform/sample.h"

enum {
    // Most of Lean's functions cost next to nothing, and their whole stacks would take more room
    // than the sample of all that matters. Cutting those under this part of the grain gives false
    // roots to about 1% of its cost, in 100 MB.
    LIGHT_IN_GRAIN = 16,
    // Enough to show a function with the way into it.
    FEW_FRAMES = 3,
    // Where those would take over this part of the room, true stacks are the better use of it.
    FEW_FRAMES_IN_ROOM = 2,
    // The grain is found to within this part of itself.
    GRAIN_PRECISION = 64,
};

#define ALL_FRAMES UINT32_MAX

struct budget_plan {
    const struct stack_tree *tree;
    uint64_t room;
    uint64_t *lengths; // by node, of its line
    struct stack_sampler sampler;
    uint32_t *kept; // by pick, its frames besides a thread's; 0 if it is part of "[other]"
};

// For each node, the length of its line, allowing for the largest weight.
static uint64_t *line_lengths(const struct stack_tree *tree)
{
    uint64_t *lengths = mem_alloc(tree->nodes.count, sizeof *lengths);
    unsigned digits = 0;
    for (uint64_t rest = stack_tree_total(tree); rest || digits <= tree->events.at->decimals;
         rest /= 10)
        digits++;
    lengths[STACK_ROOT] = digits + (tree->events.at->decimals > 0) + 1;
    for (uint32_t node = 1; node < tree->nodes.count; node++)
        lengths[node] =
            lengths[tree->nodes.at[node].parent] + stack_tree_label(tree, node).size + 1;
    return lengths;
}

bool stack_budget_fits(const struct stack_tree *tree, uint64_t room)
{
    uint64_t *lengths = line_lengths(tree);
    struct buf weight = {0};
    uint64_t size = 0;
    for (size_t node = 1; node < tree->nodes.count && size <= room; node++) {
        if (stack_tree_self(tree, node) == 0)
            continue;
        weight.size = 0;
        decimal_add(&weight, stack_tree_self(tree, node), tree->events.at->decimals);
        size += lengths[node] - lengths[STACK_ROOT] + weight.size + 1;
    }
    buf_free(&weight);
    free(lengths);
    return size <= room;
}

// The length of a pick's line with its thread, and at most this many of its innermost frames.
// `outer` is the innermost of those that are cut.
static uint64_t line_size(const struct budget_plan *plan, struct stack_pick pick, uint32_t frames)
{
    if (frames == 0)
        return 0;
    uint32_t outer = frames == ALL_FRAMES ? pick.thread : pick.node;
    for (; frames && outer != pick.thread; frames--)
        outer = plan->tree->nodes.at[outer].parent;
    return plan->lengths[pick.node] - plan->lengths[outer] + plan->lengths[pick.thread];
}

// Of the picks, with `few` frames for those lighter than `least`.
static uint64_t sample_size(const struct budget_plan *plan, uint64_t least, uint32_t few)
{
    uint64_t size = 0;
    for (size_t i = 0; i < plan->sampler.picks.count; i++) {
        struct stack_pick pick = plan->sampler.picks.at[i];
        size = add_saturating(size, line_size(plan, pick, pick.weight < least ? few : ALL_FRAMES));
    }
    return size;
}

// At the coarsest, each function has one stack, and is light.
static uint64_t choose_grain(struct budget_plan *plan)
{
    uint64_t too_fine = 0, grain = UINT64_MAX;
    stack_sampler_pick(&plan->sampler, grain);
    bool cramped = sample_size(plan, grain, FEW_FRAMES) > plan->room / FEW_FRAMES_IN_ROOM;
    while (grain - too_fine > 1 + grain / GRAIN_PRECISION) {
        uint64_t middle = number_between(too_fine, grain);
        stack_sampler_pick(&plan->sampler, middle);
        if (sample_size(plan, middle / LIGHT_IN_GRAIN, cramped ? 1 : FEW_FRAMES) <= plan->room)
            grain = middle;
        else
            too_fine = middle;
    }
    return grain;
}

static int compare_picks(const void *left, const void *right)
{
    const struct stack_pick *a = left, *b = right;
    return rank_compare(&(struct rank){a->weight, a->node}, &(struct rank){b->weight, b->node});
}

static void hand_out_room(struct budget_plan *plan, uint64_t grain)
{
    const struct {
        uint32_t frames;
        uint64_t least_weight;
    } rounds[] = {{1, 0}, {ALL_FRAMES, grain / LIGHT_IN_GRAIN}, {FEW_FRAMES, 0}, {ALL_FRAMES, 0}};
    struct stack_pick *picks = plan->sampler.picks.at;
    size_t count = plan->sampler.picks.count;
    mem_sort(picks, count, sizeof *picks, compare_picks);
    plan->kept = mem_alloc(count, sizeof *plan->kept);
    uint64_t size = 0;
    if (sample_size(plan, UINT64_MAX, 1) > plan->room)
        size = plan->lengths[STACK_ROOT] + sizeof FRAME_OTHER;
    for (size_t round = 0; round < COUNT_OF(rounds); round++) {
        for (size_t i = 0; i < count && picks[i].weight >= rounds[round].least_weight; i++) {
            uint32_t frames = MAX(rounds[round].frames, plan->kept[i]);
            uint64_t more =
                line_size(plan, picks[i], frames) - line_size(plan, picks[i], plan->kept[i]);
            if (size + more <= plan->room) {
                size += more;
                plan->kept[i] = frames;
            }
        }
    }
}

static uint32_t depth_in_thread(const struct stack_node *nodes, struct stack_pick pick)
{
    return nodes[pick.node].depth - nodes[pick.thread].depth;
}

// Says whether any self cost has gone to another function.
static bool note_changes(const struct budget_plan *plan, uint64_t budget)
{
    const struct stack_tree *tree = plan->tree;
    uint64_t cut = 0, nameless = 0;
    size_t named = 0;
    for (size_t i = 0; i < plan->sampler.picks.count; i++) {
        struct stack_pick pick = plan->sampler.picks.at[i];
        named += plan->kept[i] > 0;
        if (plan->kept[i] == 0)
            nameless += pick.weight;
        else if (plan->kept[i] < depth_in_thread(tree->nodes.at, pick))
            cut += pick.weight;
    }
    struct buf note = {0};
    buf_add_string(&note, "to fit ");
    decimal_add(&note, budget, STACK_BUDGET_DECIMALS);
    if (named < plan->sampler.stack_count)
        buf_printf(&note, " MB, kept %zu of %zu stacks", named, plan->sampler.stack_count);
    else
        buf_add_string(&note, " MB, shortened some stacks");
    buf_printf(&note, ", so %scosts are approximate", nameless ? "" : "inclusive ");
    if (cut)
        buf_printf(&note,
                   "; stacks with %.3g%% of the cost were cut to at most their innermost %d "
                   "frames, so their roots are wrong",
                   100 * (double)cut / (double)stack_tree_total(tree), FEW_FRAMES);
    if (nameless)
        buf_printf(
            &note,
            "; the cheapest functions, with %.3g%% of the cost, were merged into " FRAME_OTHER,
            100 * (double)nameless / (double)stack_tree_total(tree));
    diag_note("%s; for exact costs, give the profile to collapsed-report, or raise --budget",
              buf_string(&note));
    buf_free(&note);
    return nameless > 0;
}

static void keep_picks(struct stack_tree *tree, const struct budget_plan *plan)
{
    struct stack_tree before = stack_tree_take_stacks(tree);
    const struct stack_node *old = before.nodes.at;
    struct stack_rewrite rewrite = {tree, old};
    for (size_t i = 0; i < plan->sampler.picks.count; i++) {
        struct stack_pick pick = plan->sampler.picks.at[i];
        uint32_t node;
        if (plan->kept[i]) {
            node = stack_rewrite_graft(&rewrite, STACK_ROOT, pick.thread, old[pick.thread].depth);
            node = stack_rewrite_graft(&rewrite, node, pick.node,
                                       MIN(plan->kept[i], depth_in_thread(old, pick)));
        } else {
            node = stack_tree_child(tree, STACK_ROOT,
                                    frames_add_name(&tree->frames, span_of(FRAME_OTHER)));
        }
        *event_slot(tree->events.at, node) += pick.weight;
    }
    tree->events.at->total = stack_tree_total(&before);
    for (; tree->events.count > 1; tree->events.count--)
        event_free(&VEC_LAST(tree->events));
    tree->calls.inputs = 0;
    stack_tree_free(&before);
}

void stack_budget_apply(struct stack_tree *tree, uint64_t budget, uint64_t taken)
{
    struct budget_plan plan = {tree, budget - MIN(taken, budget), line_lengths(tree)};
    plan.sampler = stack_sampler_make(tree);
    uint64_t grain = choose_grain(&plan);
    stack_sampler_pick(&plan.sampler, grain);
    hand_out_room(&plan, grain);
    stack_tree_note_sampling(tree, grain, note_changes(&plan, budget));
    keep_picks(tree, &plan);
    stack_sampler_free(&plan.sampler);
    free(plan.kept);
    free(plan.lengths);
}
