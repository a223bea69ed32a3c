#include "graph/rejoin.h"

void rejoin_add(struct rejoin *rejoin, struct call_graph *graph, uint32_t node, uint64_t self,
                const struct graph_call *calls, size_t count)
{
    uint64_t cost = self;
    for (size_t i = 0; i < count; i++) {
        cost += calls[i].cost;
        VEC_PUSH(rejoin->calls, (struct rejoin_call){calls[i], (uint32_t)graph->unclaimed.count});
    }
    invocations_add(graph, node, self, NULL, 0);
    VEC_LAST(graph->unclaimed).cost = cost;
    rejoin->waiting = graph->unclaimed.count;
}

struct rejoin_candidate {
    uint64_t cost;
    uint32_t name;
    uint32_t record; // its index among the unclaimed
};

static int compare_candidates(const void *left, const void *right)
{
    const struct rejoin_candidate *a = left, *b = right;
    if (a->name != b->name)
        return compare_numbers(a->name, b->name);
    return a->cost != b->cost ? compare_numbers(a->cost, b->cost)
                              : compare_numbers(a->record, b->record);
}

// All the unclaimed records, sorted, and which of them can be had now. That is kept as a Fenwick
// tree of counts, so finding the next on either side takes logarithmic time.
struct rejoin_index {
    struct rejoin_candidate *candidates;
    uint32_t *counts; // from 1
    size_t size;
};

static void set_available(struct rejoin_index *index, size_t at, bool available)
{
    for (at++; at <= index->size; at += at & -at)
        index->counts[at] += available ? 1 : UINT32_MAX;
}

// How many of the candidates that sort before `key` are available.
static uint32_t available_before(const struct rejoin_index *index, struct rejoin_candidate key)
{
    size_t low = 0, high = index->size;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_candidates(&index->candidates[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    uint32_t count = 0;
    for (; low; low -= low & -low)
        count += index->counts[low];
    return count;
}

// The available candidate that has `rank` others before it, if there is one and it has this name.
static struct rejoin_candidate *candidate_at_rank(const struct rejoin_index *index, uint32_t rank,
                                                  uint32_t name)
{
    size_t at = 0;
    for (size_t step = (size_t)1 << (63 - __builtin_clzll(index->size)); step; step /= 2)
        if (at + step <= index->size && index->counts[at + step] <= rank)
            rank -= index->counts[at += step];
    return at < index->size && index->candidates[at].name == name ? &index->candidates[at] : NULL;
}

// The record, or NO_ID. Of several that cost just this much, it is the latest.
static uint32_t take_nearest(struct rejoin_index *index, uint32_t name, uint64_t cost)
{
    uint32_t rank = available_before(index, (struct rejoin_candidate){cost, name, NO_ID});
    const struct rejoin_candidate *below = rank ? candidate_at_rank(index, rank - 1, name) : NULL;
    const struct rejoin_candidate *nearest = candidate_at_rank(index, rank, name);
    if (below && (!nearest || cost - below->cost <= nearest->cost - cost))
        nearest = below;
    if (!nearest)
        return NO_ID;
    set_available(index, (size_t)(nearest - index->candidates), false);
    return nearest->record;
}

// Fills in `parents`, by record. Returns the number of calls without a record.
static size_t claim_records(const struct rejoin *rejoin, struct call_graph *graph,
                            uint32_t *parents)
{
    const struct unclaimed *records = graph->unclaimed.at;
    size_t count = graph->unclaimed.count, next = 0, unmet = 0;
    struct rejoin_index index = {mem_alloc(count, sizeof(struct rejoin_candidate)),
                                 mem_alloc(count + 1, sizeof(uint32_t)), count};
    for (uint32_t i = 0; i < count; i++)
        index.candidates[i] =
            (struct rejoin_candidate){records[i].cost, graph->nodes.at[records[i].node].name, i};
    mem_sort(index.candidates, count, sizeof *index.candidates, compare_candidates);
    uint32_t *places = mem_alloc(count, sizeof *places);
    for (uint32_t at = 0; at < count; at++)
        places[index.candidates[at].record] = at;

    for (uint32_t owner = 0; owner < count; owner++) {
        size_t first = next;
        while (next < rejoin->calls.count && rejoin->calls.at[next].owner == owner)
            next++;
        // The last call first, as the latest record is preferred.
        for (size_t i = next; i-- > first;) {
            struct graph_call call = rejoin->calls.at[i].call;
            uint32_t child = take_nearest(&index, graph->nodes.at[call.callee].name, call.cost);
            if (child == NO_ID) {
                unmet++;
                continue;
            }
            invocations_link(graph, call, records[child]);
            graph->invocations.at[records[owner].invocation].children++;
            parents[child] = owner;
        }
        set_available(&index, places[owner], true);
    }
    free(places);
    free(index.counts);
    free(index.candidates);
    return unmet;
}

// An unclaimed record ends a stretch of the log, which holds all that it claimed as it was read.
static uint32_t stretch_size(const struct call_graph *graph, size_t record)
{
    const struct unclaimed *records = graph->unclaimed.at;
    return records[record].invocation + 1 - (record ? records[record - 1].invocation + 1 : 0);
}

// Moves the stretches so that each record again follows its callees, and leaves the roots.
static void restore_order(struct call_graph *graph, const uint32_t *parents)
{
    size_t count = graph->unclaimed.count;
    uint32_t *sizes = mem_alloc(count, sizeof *sizes), *ends = mem_alloc(count, sizeof *ends);
    for (size_t i = 0; i < count; i++) {
        sizes[i] += stretch_size(graph, i);
        if (parents[i] != NO_ID)
            sizes[parents[i]] += sizes[i];
    }
    struct invocation *log = mem_alloc(graph->invocations.count, sizeof *log);
    uint32_t end_of_roots = (uint32_t)graph->invocations.count;
    for (size_t i = count; i-- > 0;) {
        uint32_t *end = parents[i] == NO_ID ? &end_of_roots : &ends[parents[i]];
        uint32_t size = stretch_size(graph, i), last = graph->unclaimed.at[i].invocation;
        ends[i] = *end - size;
        memcpy(log + ends[i], graph->invocations.at + last + 1 - size, size * sizeof *log);
        graph->unclaimed.at[i].invocation = *end - 1;
        *end -= sizes[i];
    }
    free(graph->invocations.at);
    graph->invocations.at = log;
    graph->invocations.capacity = graph->invocations.count;
    // Only profilers that write each invocation apart have coroutines' records mixed.
    graph->repeats.count = 0;

    graph->unclaimed.count = 0;
    for (size_t i = 0; i < count; i++)
        if (parents[i] == NO_ID)
            graph->unclaimed.at[graph->unclaimed.count++] = graph->unclaimed.at[i];
    free(ends);
    free(sizes);
}

size_t rejoin_finish(struct rejoin *rejoin, struct call_graph *graph)
{
    size_t unmet = 0;
    if (!graph->exact) {
        for (size_t i = 0; i < rejoin->calls.count; i++)
            call_graph_add_call(graph, rejoin->calls.at[i].call, false);
    } else if (rejoin->calls.count) {
        uint32_t *parents = mem_alloc_ids(graph->unclaimed.count);
        unmet = claim_records(rejoin, graph, parents);
        restore_order(graph, parents);
        free(parents);
    }
    free(rejoin->calls.at);
    *rejoin = (struct rejoin){0};
    return unmet;
}
