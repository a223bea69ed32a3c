// Two steps, each taken only as far as needed, are planned on a list of the stacks and then done in
// one rewrite:
//
//     main;buy;tax 3
//     main;sell;tax 1       pooled:  main;buy;tax 4
//     a;b;c;d;e;f 1         cut:     c;d;e;f 1
#include "stacks/budget.h"

#include "base/decimal.h"
#include "stacks/rewrite.h"
#include "stacks/walk.h"

enum {
    // Pools heavier than this part of the total would blur the picture more than cutting does.
    POOLS_AT_LEAST = 1000,
    // Enough to show a function with the way into it.
    FRAMES_KEPT = 4,
};

struct budget_stack {
    uint64_t weight, bytes;
    uint32_t node, frame;
    uint32_t thread; // its node, or the root
    uint32_t pool;   // which is named by the index of its first stack
    uint32_t host;   // in a pool's first stack, the index of its heaviest
    uint32_t image;  // in the new tree; the root until it is there
    bool cut;
};

struct budget_plan {
    const struct stack_tree *tree;
    uint64_t *lengths; // by node, of its line
    VEC(struct budget_stack) stacks;
    uint32_t *stack_of; // by node, the index of the stack that gets its weight
};

// Light stacks of one frame, gathered on the heaviest of them.
struct budget_pool {
    uint64_t weight; // 0 until it has a stack
    uint32_t first;
};

// For each node, the length of its line, allowing for the largest weight.
static uint64_t *line_lengths(const struct stack_tree *tree)
{
    uint64_t *lengths = mem_alloc(tree->nodes.count, sizeof *lengths);
    unsigned digits = 0;
    for (uint64_t rest = tree->total; rest || digits <= tree->decimals; rest /= 10)
        digits++;
    lengths[STACK_ROOT] = digits + (tree->decimals > 0) + 1;
    for (uint32_t node = 1; node < tree->nodes.count; node++)
        lengths[node] =
            lengths[tree->nodes.at[node].parent] + stack_tree_label(tree, node).size + 1;
    return lengths;
}

static uint64_t text_size(const struct budget_plan *plan)
{
    uint64_t size = 0;
    for (size_t node = 1; node < plan->tree->nodes.count; node++)
        size = add_saturating(size, plan->tree->nodes.at[node].self ? plan->lengths[node] : 0);
    return size;
}

// In the tree's order, so that neighbours share most of their callers.
static void list_stacks(struct budget_plan *plan)
{
    uint32_t thread = STACK_ROOT;
    struct stack_walk walk = stack_walk_begin(plan->tree);
    for (enum stack_step step; (step = stack_walk_next(&walk));) {
        const struct stack_node *node = &plan->tree->nodes.at[walk.node];
        if (stack_tree_is_thread(plan->tree, walk.node, STACK_THREADS_TID))
            thread = step == STACK_ENTER ? walk.node : STACK_ROOT;
        if (step == STACK_ENTER && node->self)
            VEC_PUSH(plan->stacks, (struct budget_stack){node->self, plan->lengths[walk.node],
                                                         walk.node, node->frame, thread});
    }
    stack_walk_end(&walk);
}

// Pools neighbouring stacks lighter than `least` up to that weight, and returns the size of the
// text that would give.
static uint64_t pool_stacks(const struct budget_plan *plan, uint64_t least)
{
    struct budget_stack *stacks = plan->stacks.at;
    struct budget_pool *pools = mem_alloc(frames_count(&plan->tree->frames), sizeof *pools);
    for (uint32_t i = 0; i < plan->stacks.count; i++) {
        struct budget_stack *stack = &stacks[i];
        struct budget_pool *pool = &pools[stack->frame];
        stack->pool = stack->host = i;
        if (stack->weight >= least)
            continue;
        if (pool->weight == 0 || pool->weight >= least ||
            stacks[pool->first].thread != stack->thread)
            *pool = (struct budget_pool){0, i};
        struct budget_stack *first = &stacks[stack->pool = pool->first];
        pool->weight += stack->weight;
        if (stack->weight > stacks[first->host].weight)
            first->host = i;
    }
    free(pools);
    uint64_t size = 0;
    for (uint32_t i = 0; i < plan->stacks.count; i++)
        size = add_saturating(size, stacks[i].pool == i ? stacks[stacks[i].host].bytes : 0);
    return size;
}

// The least weight to fill pools to that fits the budget, to within a sixteenth, or else the most
// allowed. It is usually small, so the search cuts at a quarter and not at a half.
static uint64_t choose_pool_weight(const struct budget_plan *plan, uint64_t budget)
{
    uint64_t too_little = 1, enough = plan->tree->total / POOLS_AT_LEAST + 2;
    while (enough - too_little > 1 + enough / 16) {
        uint64_t middle = too_little + MAX((enough - too_little) / 4, 1);
        if (pool_stacks(plan, middle) <= budget)
            enough = middle;
        else
            too_little = middle;
    }
    return enough;
}

// Leaves weight only in the hosts.
static void fill_hosts(struct budget_plan *plan)
{
    struct budget_stack *stacks = plan->stacks.at;
    plan->stack_of = mem_alloc(plan->tree->nodes.count, sizeof *plan->stack_of);
    for (uint32_t i = 0; i < plan->stacks.count; i++) {
        uint32_t host = plan->stack_of[stacks[i].node] = stacks[stacks[i].pool].host;
        if (host != i) {
            stacks[host].weight += stacks[i].weight;
            stacks[i].weight = 0;
        }
    }
}

// The bytes that cutting a stack saves.
static uint64_t outer_bytes(const struct budget_plan *plan, const struct budget_stack *stack)
{
    uint32_t outer = stack->node;
    for (int kept = 0; kept < FRAMES_KEPT && outer != stack->thread; kept++)
        outer = plan->tree->nodes.at[outer].parent;
    return plan->lengths[outer] - plan->lengths[stack->thread];
}

static int compare_worth(const void *left, const void *right)
{
    const struct budget_stack *a = left, *b = right;
    wide_t worth_a = (wide_t)a->weight * b->bytes, worth_b = (wide_t)b->weight * a->bytes;
    return worth_a != worth_b ? (worth_a < worth_b ? 1 : -1) : compare_numbers(a->node, b->node);
}

// Cuts every stack, then gives the frames back to those with the most weight for their bytes.
// Returns the weight of those that stay cut.
static uint64_t cut_to_fit(const struct budget_plan *plan, uint64_t budget)
{
    VEC(struct budget_stack) hosts = {0};
    uint64_t size = 0, weight_cut = 0;
    for (size_t i = 0; i < plan->stacks.count; i++) {
        const struct budget_stack *stack = &plan->stacks.at[i];
        if (stack->weight) {
            VEC_PUSH(hosts, *stack);
            size += stack->bytes - outer_bytes(plan, stack);
        }
    }
    mem_sort(hosts.at, hosts.count, sizeof *hosts.at, compare_worth);
    for (size_t i = 0; i < hosts.count; i++) {
        uint64_t extra = outer_bytes(plan, &hosts.at[i]);
        if (extra == 0 || size + extra <= budget) {
            size += extra;
        } else {
            plan->stacks.at[plan->stack_of[hosts.at[i].node]].cut = true;
            weight_cut += hosts.at[i].weight;
        }
    }
    free(hosts.at);
    return weight_cut;
}

static struct stack_image map_to_host(const struct stack_rewrite *rewrite, uint32_t node,
                                      uint32_t base)
{
    const struct budget_plan *plan = rewrite->context;
    if (rewrite->old[node].self == 0)
        return stack_image_at(base);
    struct budget_stack *host = &plan->stacks.at[plan->stack_of[node]];
    if (host->image == STACK_ROOT) {
        uint32_t above = rewrite->old[host->thread].depth;
        uint32_t count = host->cut ? FRAMES_KEPT : rewrite->old[host->node].depth - above;
        uint32_t thread = stack_rewrite_graft(rewrite, STACK_ROOT, host->thread, above);
        host->image = stack_rewrite_graft(rewrite, thread, host->node, count);
    }
    return (struct stack_image){host->image, base};
}

static void note_changes(const struct stack_tree *tree, uint64_t budget, uint64_t pool_weight,
                         uint64_t weight_cut)
{
    struct buf note = {0};
    buf_add_string(&note, "to fit ");
    decimal_add(&note, budget, STACK_BUDGET_DECIMALS);
    buf_add_string(&note, " MB, a function's stacks lighter than ");
    decimal_add(&note, pool_weight, tree->decimals);
    buf_add_string(&note, " are pooled");
    if (weight_cut)
        buf_printf(&note, ", and %.3g%% of the cost keeps only its innermost %d frames",
                   100 * (double)weight_cut / (double)tree->total, FRAMES_KEPT);
    diag_note("%s; self costs stay exact, and --budget allows more", buf_string(&note));
    buf_free(&note);
}

void stack_budget_apply(struct stack_tree *tree, uint64_t budget, uint64_t taken)
{
    uint64_t room = budget - MIN(taken, budget);
    struct budget_plan plan = {tree, line_lengths(tree)};
    if (text_size(&plan) > room) {
        list_stacks(&plan);
        uint64_t pool_weight = choose_pool_weight(&plan, room);
        bool fits = pool_stacks(&plan, pool_weight) <= room;
        fill_hosts(&plan);
        note_changes(tree, budget, pool_weight, fits ? 0 : cut_to_fit(&plan, room));
        stack_rewrite(tree, map_to_host, &plan);
    }
    free(plan.stack_of);
    free(plan.stacks.at);
    free(plan.lengths);
}
