#include "graph/climb.h"

// A likeliest path enters the accounts this far, which keeps a very long chain linear. Lean's
// inclusive error is 8.7% at 16, and the same 8.1% at 1000.
enum { MOST_ACCOUNTED = 64 };

struct climb_node {
    uint32_t likeliest_base; // the stack of its callers on the likeliest path
    bool has_likeliest, likeliest_in_cycle;
    uint32_t listed_at; // in `scratch`, if that still holds the node there
};

struct climb climb_make(const struct call_graph *graph, const struct callers *callers,
                        const struct stack_target *target)
{
    struct climb climb = {
        .graph = graph,
        .callers = callers,
        .target = target,
        .functions = mem_alloc(graph->functions.count, sizeof(struct climb_function)),
        .calls = mem_alloc(callers->count, sizeof(struct account)),
        .cycles = cycles_find(graph),
        .nodes = mem_alloc(graph->nodes.count, sizeof(struct climb_node)),
    };
    for (uint32_t i = 0; i < callers->count; i++)
        climb.calls[i].due = callers->all[i].cost;
    for (uint32_t node = 0; node < graph->nodes.count; node++)
        if (!graph->nodes.at[node].recursive)
            climb_function_of(&climb, node)->account.due += callers->of[node].incoming;
    return climb;
}

void climb_free(struct climb *climb)
{
    free(climb->path.at);
    free(climb->functions);
    free(climb->calls);
    cycles_free(&climb->cycles);
    free(climb->nodes);
    free(climb->scratch.at);
}

void climb_enter(struct climb *climb, uint32_t node, uint32_t call, uint64_t weight)
{
    struct climb_function *function = climb_function_of(climb, node);
    bool is_new = function->frames_held++ == 0;
    if (is_new)
        function->account.paid += (double)weight;
    function->outermost_held += !climb->graph->nodes.at[node].recursive;
    VEC_PUSH(climb->path, (struct climb_step){node, call, is_new});
    climb->effort++;
}

void climb_back_to(struct climb *climb, size_t depth)
{
    while (climb->path.count > depth) {
        uint32_t node = climb->path.at[--climb->path.count].node;
        struct climb_function *function = climb_function_of(climb, node);
        function->frames_held--;
        function->outermost_held -= !climb->graph->nodes.at[node].recursive;
    }
}

// Lists the steps of the path in `scratch`, less the loops that bring no new function. How often a
// recursion went round is a guess, and no total depends on it. Says whether the path meets a cycle.
static bool list_without_idle_loops(struct climb *climb)
{
    bool in_cycle = false;
    size_t last_new = 0;
    climb->scratch.count = 0;
    for (size_t i = 0; i < climb->path.count; i++) {
        struct climb_step step = climb->path.at[i];
        uint32_t *at = &climb->nodes[step.node].listed_at;
        if (step.new_function)
            last_new = climb->scratch.count;
        if (!step.new_function && *at >= last_new && *at < climb->scratch.count &&
            climb->path.at[climb->scratch.at[*at]].node == step.node) {
            climb->scratch.count = *at + 1;
        } else {
            *at = (uint32_t)climb->scratch.count;
            VEC_PUSH(climb->scratch, (uint32_t)i);
        }
        in_cycle |= cycles_include(&climb->cycles, step.node);
    }
    climb->effort += climb->path.count;
    return in_cycle;
}

static bool emit_leaf(const struct climb *climb, uint32_t callers, uint64_t weight)
{
    const struct stack_target *target = climb->target;
    uint32_t leaf = climb->path.at->node;
    if (!target->positions)
        return stack_target_add(
            target, stack_tree_child(target->tree, callers, target->frames[leaf]), weight);
    positions_take(target->positions, leaf, weight, climb->grain);
    bool ok = true;
    for (size_t i = 0; ok && i < target->positions->taken.count; i++) {
        struct line_share share = target->positions->taken.at[i];
        ok = stack_target_add(target, stack_tree_child(target->tree, callers, share.frame),
                              share.cost);
    }
    return ok;
}

// `stack` is that of the callers of the path's last node.
static bool emit_below(struct climb *climb, uint32_t stack, bool in_cycle, uint64_t weight)
{
    const struct stack_target *target = climb->target;
    if (list_without_idle_loops(climb) || in_cycle)
        climb->cost_in_cycles += weight;
    // The first step is the leaf.
    for (size_t i = climb->scratch.count; i-- > 1;) {
        struct climb_step step = climb->path.at[climb->scratch.at[i]];
        stack =
            stack_tree_child(target->tree, stack, stack_target_frame(target, step.node, step.call));
    }
    return emit_leaf(climb, stack, weight);
}

bool climb_emit(struct climb *climb, uint64_t weight)
{
    return emit_below(climb, climb->target->bases[VEC_LAST(climb->path).node], false, weight);
}

static const struct climb_node *with_likeliest_base(struct climb *climb, uint32_t node)
{
    const struct stack_target *target = climb->target;
    uint32_t above = node;
    climb->scratch.count = 0;
    while (above != CALLER_NONE && !climb->nodes[above].has_likeliest) {
        VEC_PUSH(climb->scratch, above);
        above = callers_likeliest(climb->callers, above);
    }
    while (climb->scratch.count) {
        uint32_t below = climb->scratch.at[--climb->scratch.count];
        struct climb_node *way = &climb->nodes[below];
        way->has_likeliest = true;
        way->likeliest_base = target->bases[below];
        way->likeliest_in_cycle = cycles_include(&climb->cycles, below);
        if (above != CALLER_NONE) {
            uint32_t call = climb->callers->all[climb->callers->of[below].likeliest].call;
            way->likeliest_base = stack_tree_child(target->tree, climb->nodes[above].likeliest_base,
                                                   stack_target_frame(target, above, call));
            way->likeliest_in_cycle |= climb->nodes[above].likeliest_in_cycle;
        }
        above = below;
    }
    return &climb->nodes[node];
}

static void account_for_likeliest(struct climb *climb, uint32_t node, uint64_t weight)
{
    size_t depth = climb->path.count;
    for (int steps = 0; steps < MOST_ACCOUNTED; steps++) {
        uint32_t index = climb->callers->of[node].likeliest;
        if (index == NO_ID)
            break;
        climb->calls[index].paid += (double)weight;
        if ((node = climb->callers->all[index].node) == CALLER_NONE)
            break;
        climb_enter(climb, node, climb->callers->all[index].call, weight);
    }
    climb_back_to(climb, depth);
}

bool climb_emit_likeliest(struct climb *climb, uint64_t weight)
{
    uint32_t top = VEC_LAST(climb->path).node;
    account_for_likeliest(climb, top, weight);
    const struct climb_node *way = with_likeliest_base(climb, top);
    return emit_below(climb, way->likeliest_base, way->likeliest_in_cycle, weight);
}
