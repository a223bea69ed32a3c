// The exact call tree of a profiler that writes one record each time a function returns, as Xdebug
// does. Callees then come first, and a record with k calls owns the last k records that no other
// has claimed. Read backwards, the log gives every invocation before its callees. cg-record writes
// the same order, with one record for all the invocations that had one stack.
#ifndef GRAPH_INVOCATIONS_H
#define GRAPH_INVOCATIONS_H

#include "graph/call_graph.h"

// Adds `call` to the graph, as the one that led to `callee`. It may have named a namesake, since
// old versions of Xdebug leave a callee's file out.
static inline void invocations_link(struct call_graph *graph, struct graph_call call,
                                    struct unclaimed callee)
{
    call.callee = callee.node;
    if (graph->invocations.at[callee.invocation].inlined)
        call.count = 0;
    graph->invocations.at[callee.invocation].call = call_graph_add_call(graph, call, false);
    // Most are counted once, and all of Xdebug's, so those take no memory. A count of 0 wraps
    // here, and back in replay_calls.
    if (call.count == 1)
        return;
    while (graph->repeats.count <= callee.invocation)
        VEC_PUSH(graph->repeats, 0);
    graph->repeats.at[callee.invocation] = call.count - 1;
}

// Logs a record of `node` that made these `count` calls, in order, and adds them to the graph.
// Fails, in silence and doing nothing, if they are not calls to the last unclaimed records.
static inline bool invocations_add(struct call_graph *graph, uint32_t node, uint64_t self,
                                   const struct graph_call *calls, size_t count)
{
    if (count > graph->unclaimed.count)
        return false;
    size_t first = graph->unclaimed.count - count;
    uint64_t cost = self;
    for (size_t i = 0; i < count; i++) {
        uint32_t named = calls[i].callee, found = graph->unclaimed.at[first + i].node;
        if (named != found && graph->nodes.at[named].name != graph->nodes.at[found].name)
            return false;
        cost += calls[i].cost;
    }
    for (size_t i = 0; i < count; i++)
        invocations_link(graph, calls[i], graph->unclaimed.at[first + i]);
    graph->unclaimed.count = first;
    VEC_PUSH(graph->unclaimed, (struct unclaimed){(uint32_t)graph->invocations.count, node, cost});
    VEC_PUSH(graph->invocations, (struct invocation){self, NO_ID, count & INT32_MAX});
    return true;
}

// Makes the graph's total, self costs and costs of calls those of its invocations, which must add
// up to no more than the total did. It is for records that state costs which are not their own.
void invocations_recount(struct call_graph *graph);

// An invocation on the replayed stack.
struct activation {
    const struct invocation *invocation;
    uint32_t node, children_left;
    uint64_t cost_before; // of all invocations entered before it
};

// A walk over the invocations of an exact graph, each entered before its callees and left after.
struct replay {
    struct activation *top; // just entered, or about to be left
    size_t depth;           // of that; 0 for a root
    uint64_t cost_so_far;   // of all invocations entered

    const struct call_graph *graph;
    size_t invocations_left, roots_left;
    VEC(struct activation) stack;
};

enum replay_step { REPLAY_END, REPLAY_ENTER, REPLAY_LEAVE };

// The graph must gain no invocation before replay_end.
static inline struct replay replay_begin(const struct call_graph *graph)
{
    return (struct replay){.graph = graph,
                           .invocations_left = graph->invocations.count,
                           .roots_left = graph->unclaimed.count};
}

// Takes one step. `top` holds until the next.
static inline enum replay_step replay_next(struct replay *replay)
{
    const struct call_graph *graph = replay->graph;
    size_t depth = replay->stack.count;
    if (depth && VEC_LAST(replay->stack).children_left-- == 0) {
        replay->top = &replay->stack.at[replay->depth = --replay->stack.count];
        return REPLAY_LEAVE;
    }
    if (replay->invocations_left == 0)
        return REPLAY_END;
    const struct invocation *next = &graph->invocations.at[--replay->invocations_left];
    uint32_t node =
        depth ? graph->calls.at[next->call].callee : graph->unclaimed.at[--replay->roots_left].node;
    VEC_PUSH(replay->stack, (struct activation){next, node, next->children, replay->cost_so_far});
    replay->top = &replay->stack.at[replay->depth = depth];
    replay->cost_so_far += next->self;
    return REPLAY_ENTER;
}

// How many calls the invocation stands for.
static inline uint64_t replay_calls(const struct replay *replay)
{
    size_t index = (size_t)(replay->top->invocation - replay->graph->invocations.at);
    return 1 + (index < replay->graph->repeats.count ? replay->graph->repeats.at[index] : 0);
}

// On leaving, the cost of the invocation with all that it called.
static inline uint64_t replay_cost(const struct replay *replay)
{
    return replay->cost_so_far - replay->top->cost_before;
}

// Frees the replay's memory.
static inline void replay_end(struct replay *replay)
{
    free(replay->stack.at);
}

#endif
