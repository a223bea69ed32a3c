// The exact call tree of a profiler that writes one record each time a function returns, as Xdebug
// does. Callees then come first, and a record with k calls owns the last k records that no other
// has claimed. Read backwards, the log gives every invocation before its callees. cg-record writes
// the same order, with one record for all the invocations that had one stack.
#ifndef GRAPH_INVOCATIONS_H
#define GRAPH_INVOCATIONS_H

#include "graph/call_graph.h"

// A record's call of another.
struct claim {
    uint32_t call; // its index in the graph
    uint64_t count;
};

// Most are counted once, and all of Xdebug's, so those take no memory.
static inline void invocations_set_count(struct call_graph *graph, uint32_t invocation,
                                         uint64_t count)
{
    if (count <= 1)
        return;
    while (graph->repeats.count <= invocation)
        VEC_PUSH(graph->repeats, 0);
    graph->repeats.at[invocation] = count - 1;
}

// Logs a record of `node` that made these `count` calls, in order. Fails, in silence and logging
// nothing, if they are not calls to the last unclaimed records.
static inline bool invocations_add(struct call_graph *graph, uint32_t node, uint64_t self,
                                   const struct claim *claims, size_t count)
{
    if (count > graph->unclaimed.count)
        return false;
    size_t first = graph->unclaimed.count - count;
    for (size_t i = 0; i < count; i++) {
        uint32_t named = graph->calls.at[claims[i].call].callee,
                 found = graph->unclaimed.at[first + i].node;
        if (named != found && graph->nodes.at[named].name != graph->nodes.at[found].name)
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        struct unclaimed child = graph->unclaimed.at[first + i];
        graph->invocations.at[child.invocation].call = claims[i].call;
        graph->calls.at[claims[i].call].callee = child.node;
        invocations_set_count(graph, child.invocation, claims[i].count);
    }
    graph->unclaimed.count = first;
    VEC_PUSH(graph->unclaimed, (struct unclaimed){(uint32_t)graph->invocations.count, node});
    VEC_PUSH(graph->invocations, (struct invocation){self, NO_ID, (uint32_t)count});
    return true;
}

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

static inline struct replay replay_begin(const struct call_graph *graph)
{
    return (struct replay){.graph = graph,
                           .invocations_left = graph->invocations.count,
                           .roots_left = graph->unclaimed.count};
}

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

static inline void replay_end(struct replay *replay)
{
    free(replay->stack.at);
}

#endif
