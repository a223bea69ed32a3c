#include "stacks/budget.h"

#include <inttypes.h>

#include "stacks/frame.h"

enum {
    // Pools heavier than this part of the total would blur the picture more than cutting does.
    POOLS_AT_LEAST = 1000,
    FRAMES_KEPT = 4,
};

struct stack {
    uint64_t weight, bytes;
    uint32_t node, frame;
    uint32_t thread; // its node, or the root
};

struct stacks {
    struct stack *at;
    size_t count, capacity;
};

// Light stacks of one frame, gathered on the heaviest of them.
struct pool {
    uint64_t weight;
    const struct stack *host;
};

// For each node, the length of its line, allowing for the largest weight.
static uint64_t *line_lengths(const struct stack_tree *tree)
{
    uint64_t *lengths = mem_alloc(tree->nodes.count, sizeof *lengths);
    lengths[STACK_ROOT] = 1;
    for (uint64_t rest = tree->total; rest; rest /= 10)
        lengths[STACK_ROOT]++;
    for (uint32_t node = 1; node < tree->nodes.count; node++)
        lengths[node] = lengths[tree->nodes.at[node].parent] + stack_tree_name(tree, node).size + 1;
    return lengths;
}

static uint64_t text_size(const struct stack_tree *tree)
{
    uint64_t *lengths = line_lengths(tree), size = 0;
    for (size_t node = 1; node < tree->nodes.count; node++)
        size = add_saturating(size, tree->nodes.at[node].self ? lengths[node] : 0);
    free(lengths);
    return size;
}

// In the tree's order, so that neighbours share most of their callers.
static struct stacks list_stacks(const struct stack_tree *tree)
{
    struct stacks stacks = {0};
    struct stack_order order = stack_tree_order(tree);
    uint64_t *lengths = line_lengths(tree), tid;
    uint32_t thread = STACK_ROOT;
    struct span name;
    for (size_t i = 0; i < order.count; i++) {
        uint32_t id = order.nodes[i];
        const struct stack_node *node = &tree->nodes.at[id];
        if (node->depth == 1)
            thread = frame_parse_thread(stack_tree_name(tree, id), &name, &tid) ? id : STACK_ROOT;
        if (node->self)
            VEC_PUSH(stacks, (struct stack){node->self, lengths[id], id, node->frame, thread});
    }
    free(lengths);
    free(order.nodes);
    return stacks;
}

static uint64_t close_pool(struct pool *pool)
{
    uint64_t bytes = pool->host ? pool->host->bytes : 0;
    *pool = (struct pool){0};
    return bytes;
}

// The size of the text once neighbouring stacks lighter than `least` are pooled up to that weight.
// Moves the weights too, if `apply`.
static uint64_t pool_stacks(struct stack_tree *tree, struct stacks stacks, uint64_t least,
                            bool apply)
{
    struct pool *pools = mem_alloc(intern_count(&tree->frames), sizeof *pools);
    uint64_t size = 0;
    for (const struct stack *stack = stacks.at; stack < stacks.at + stacks.count; stack++) {
        struct pool *pool = &pools[stack->frame];
        if (stack->weight >= least) {
            size += stack->bytes;
            continue;
        }
        if (pool->host && (pool->weight >= least || pool->host->thread != stack->thread))
            size += close_pool(pool);
        const struct stack *guest = stack;
        if (!pool->host || stack->weight > pool->host->weight) {
            guest = pool->host;
            pool->host = stack;
        }
        if (apply && guest)
            stack_tree_move(tree, guest->node, pool->host->node);
        pool->weight += stack->weight;
    }
    for (size_t frame = 0; frame < intern_count(&tree->frames); frame++)
        size += close_pool(&pools[frame]);
    free(pools);
    return size;
}

// Pools as little as fits the budget, and returns the weight that pools are filled to.
static uint64_t pool_to_fit(struct stack_tree *tree, uint64_t budget)
{
    struct stacks stacks = list_stacks(tree);
    uint64_t too_little = 1, enough = tree->total / POOLS_AT_LEAST + 2;
    while (enough - too_little > 1 + enough / 16) {
        uint64_t middle = too_little + MAX((enough - too_little) / 4, 1);
        if (pool_stacks(tree, stacks, middle, false) <= budget)
            enough = middle;
        else
            too_little = middle;
    }
    pool_stacks(tree, stacks, enough, true);
    free(stacks.at);
    return enough;
}

static int compare_worth(const void *left, const void *right)
{
    const struct stack *a = left, *b = right;
    wide_t worth_a = (wide_t)a->weight * b->bytes, worth_b = (wide_t)b->weight * a->bytes;
    return worth_a != worth_b ? (worth_a < worth_b ? 1 : -1) : compare_numbers(a->node, b->node);
}

// Cuts every stack, then gives the frames back to those with the most weight for their bytes.
// Returns the weight of those that stay cut.
static uint64_t cut_to_fit(struct stack_tree *tree, uint64_t budget)
{
    struct stacks stacks = list_stacks(tree);
    mem_sort(stacks.at, stacks.count, sizeof *stacks.at, compare_worth);
    uint32_t *stubs = mem_alloc(stacks.count, sizeof *stubs);
    for (size_t i = 0; i < stacks.count; i++) {
        struct stack stack = stacks.at[i];
        size_t depth = tree->nodes.at[stack.node].depth - tree->nodes.at[stack.thread].depth;
        stubs[i] = stack_tree_graft(tree, stack.thread, stack.node, MIN(depth, FRAMES_KEPT));
    }
    uint64_t *lengths = line_lengths(tree), size = 0, weight_cut = 0;
    for (size_t i = 0; i < stacks.count; i++)
        size += lengths[stubs[i]];
    for (size_t i = 0; i < stacks.count; i++) {
        uint64_t extra = stacks.at[i].bytes - lengths[stubs[i]];
        if (extra == 0 || size + extra <= budget) {
            size += extra;
        } else {
            stack_tree_move(tree, stacks.at[i].node, stubs[i]);
            weight_cut += stacks.at[i].weight;
        }
    }
    free(lengths);
    free(stubs);
    free(stacks.at);
    return weight_cut;
}

void stack_budget_apply(struct stack_tree *tree, uint64_t budget)
{
    if (text_size(tree) <= budget)
        return;
    uint64_t pooled_below = pool_to_fit(tree, budget);
    uint64_t weight_cut = text_size(tree) > budget ? cut_to_fit(tree, budget) : 0;
    struct buf more = {0};
    if (weight_cut)
        buf_printf(&more, ", and %.3g%% of the cost keeps only its innermost %d frames",
                   100 * (double)weight_cut / (double)tree->total, FRAMES_KEPT);
    diag_note("to fit %" PRIu64 " MB, a function's stacks lighter than %" PRIu64
              " are pooled%s; self costs stay exact, and --budget allows more",
              budget / 1000000, pooled_below, buf_string(&more));
    buf_free(&more);
}
