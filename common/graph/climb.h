// A stack in the making, from its leaf up through a call graph. A climb knows which functions it
// holds, keeps account of the weight that has passed each call and function, and adds finished
// stacks to a tree. Where to climb is for estimate.c to decide.
#ifndef GRAPH_CLIMB_H
#define GRAPH_CLIMB_H

#include "graph/callers.h"
#include "graph/cycles.h"
#include "graph/positions.h"
#include "stacks/tree.h"

// Where a graph's stacks go.
struct stack_target {
    struct stack_tree *tree;
    uint32_t *frames;            // by node
    uint32_t *bases;             // by node, the stack that it stands on if it is a root
    struct place place;          // to blame for a limit
    struct positions *positions; // or NULL, if a node always has its one frame
    size_t event;                // of the tree
    struct unit unit;            // of the graph's costs; only its time counts
};

// The frame of a node while it makes `call`, which may be NO_ID.
static inline uint32_t stack_target_frame(const struct stack_target *target, uint32_t node,
                                          uint32_t call)
{
    return target->positions && call != NO_ID ? target->positions->call_frames[call]
                                              : target->frames[node];
}

// Adds a cost of the graph to a stack. Fails past the tree's limits.
static inline bool stack_target_add(const struct stack_target *target, uint32_t stack,
                                    uint64_t cost)
{
    uint64_t factor = event_factor(&target->tree->events.at[target->event], target->unit);
    if (__builtin_mul_overflow(cost, factor, &cost))
        return diag_error(target->place, SUM_TOO_LARGE);
    return stack_tree_add(target->tree, target->event, stack, cost, target->place);
}

// The weight that the graph says should pass, and the weight that has.
struct account {
    double due, paid;
};

struct climb_function {
    struct account account;
    uint32_t frames_held;    // on the path
    uint32_t outermost_held; // of those, the ones that are not marked recursive
};

struct climb_step {
    uint32_t node, call;
    bool new_function;
};

struct climb {
    const struct call_graph *graph;
    const struct callers *callers;
    const struct stack_target *target;
    VEC(struct climb_step) path; // the leaf first
    struct climb_function *functions;
    struct account *calls; // as in callers->all
    uint64_t grain;        // the least cost for which a leaf's line is worth a stack
    uint64_t cost_in_cycles;
    uint64_t effort; // frames handled so far

    struct cycles cycles;
    struct climb_node *nodes;
    VEC(uint32_t) scratch;
};

// A climb with an empty path, for climb_free to free. It borrows all three arguments.
struct climb climb_make(const struct call_graph *graph, const struct callers *callers,
                        const struct stack_target *target);

void climb_free(struct climb *climb);

// What the climb knows of the node's function.
static inline struct climb_function *climb_function_of(const struct climb *climb, uint32_t node)
{
    return &climb->functions[climb->graph->nodes.at[node].function];
}

// Whether `caller` can be next: a function has one outermost frame in a stack.
static inline bool climb_allows(const struct climb *climb, uint32_t caller)
{
    return caller == CALLER_NONE || climb->graph->nodes.at[caller].recursive ||
           !climb_function_of(climb, caller)->outermost_held;
}

// Adds a node to the path, and `weight` to its function's account if that is new on the path.
// `call` is the graph's call from it to the node before, or NO_ID for the leaf.
void climb_enter(struct climb *climb, uint32_t node, uint32_t call, uint64_t weight);

// Shortens the path to `depth` nodes.
void climb_back_to(struct climb *climb, size_t depth);

// Emits the path, whose last node is a root. Fails past the tree's limits.
bool climb_emit(struct climb *climb, uint64_t weight);

// Emits the path, completed along the likeliest way to a root. Fails past the tree's limits.
bool climb_emit_likeliest(struct climb *climb, uint64_t weight);

#endif
