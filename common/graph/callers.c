#include "graph/callers.h"

#include <math.h>

#include "base/table/groups.h"

static int compare_callers(const void *left, const void *right)
{
    const struct caller *a = left, *b = right;
    if (a->cost != b->cost)
        return a->cost < b->cost ? 1 : -1;
    return a->node != b->node ? compare_numbers(a->node, b->node)
                              : compare_numbers(a->call, b->call);
}

static void rank_callers(struct callers *callers, struct callee *callee)
{
    mem_sort(callers->all + callee->first, callee->end - callee->first, sizeof *callers->all,
             compare_callers);
    for (uint32_t i = callee->first; i < callee->end; i++) {
        callee->incoming += callers->all[i].cost;
        callers->all[i].cost_so_far = callee->incoming;
    }
}

static void list_callers(struct callers *callers, const struct call_graph *graph, bool by_call)
{
    struct groups calls = GROUPS_BY(graph->calls, struct graph_call, callee, graph->nodes.count);
    wide_t *spent = call_graph_spent(graph);
    uint32_t *listed_at = mem_alloc_ids(graph->nodes.count);
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        uint32_t first = callers->count;
        wide_t incoming = 0;
        for (uint32_t i = calls.start[node]; i < calls.start[node + 1]; i++) {
            const struct graph_call *call = &graph->calls.at[calls.members[i]];
            if (call->caller == node || call->cost == 0)
                continue;
            uint32_t *at = &listed_at[call->caller];
            if (by_call || *at == NO_ID || *at < first) {
                *at = callers->count++;
                callers->all[*at] = (struct caller){call->caller, calls.members[i]};
            }
            callers->all[*at].cost += (double)call->cost;
            incoming += call->cost;
        }
        if (spent[node] > incoming)
            callers->all[callers->count++] =
                (struct caller){CALLER_NONE, NO_ID, (double)(spent[node] - incoming)};
        callers->of[node] = (struct callee){first, callers->count, .likeliest = NO_ID};
        rank_callers(callers, &callers->of[node]);
    }
    free(listed_at);
    free(spent);
    groups_free(&calls);
}

struct callers_step {
    double length;
    uint32_t from; // a node, or the count of nodes for a root's caller
    uint32_t to, index;
};

struct callers_heap {
    struct callers_step *at;
    size_t count, capacity;
};

static void heap_push(struct callers_heap *heap, struct callers_step step)
{
    VEC_PUSH(*heap, step);
    size_t at = heap->count - 1;
    for (; at > 0 && heap->at[(at - 1) / 2].length > step.length; at = (at - 1) / 2)
        heap->at[at] = heap->at[(at - 1) / 2];
    heap->at[at] = step;
}

static struct callers_step heap_pop(struct callers_heap *heap)
{
    struct callers_step top = heap->at[0], last = heap->at[--heap->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child += child + 1 < heap->count && heap->at[child + 1].length < heap->at[child].length;
        if (last.length <= heap->at[child].length)
            break;
        heap->at[at] = heap->at[child];
    }
    heap->at[at] = last;
    return top;
}

// Dijkstra's algorithm, down from the roots.
static void find_likeliest(struct callers *callers, uint32_t count, const uint32_t *bytes,
                           double spare_bytes)
{
    VEC(struct callers_step) steps = {0};
    double *shortest = mem_alloc(count, sizeof *shortest);
    for (uint32_t node = 0; node < count; node++) {
        shortest[node] = INFINITY;
        const struct callee *callee = &callers->of[node];
        for (uint32_t i = callee->first; i < callee->end; i++) {
            double length =
                bytes[node] / spare_bytes + log(callee->incoming / callers->all[i].cost);
            VEC_PUSH(steps,
                     (struct callers_step){length, MIN(callers->all[i].node, count), node, i});
        }
    }
    struct groups down = GROUPS_BY(steps, struct callers_step, from, count + 1);
    struct callers_heap heap = {0};
    heap_push(&heap, (struct callers_step){.to = count});
    while (heap.count) {
        struct callers_step reached = heap_pop(&heap);
        if (reached.to < count && reached.length > shortest[reached.to])
            continue;
        double bytes_above = reached.to < count ? callers->of[reached.to].likeliest_bytes : 0;
        for (uint32_t i = down.start[reached.to]; i < down.start[reached.to + 1]; i++) {
            struct callers_step step = steps.at[down.members[i]];
            step.length += reached.length;
            if (step.length < shortest[step.to]) {
                shortest[step.to] = step.length;
                callers->of[step.to].likeliest = step.index;
                callers->of[step.to].likeliest_bytes = bytes_above + bytes[step.to];
                heap_push(&heap, step);
            }
        }
    }
    free(heap.at);
    groups_free(&down);
    free(shortest);
    free(steps.at);
}

struct callers callers_find(const struct call_graph *graph, const uint32_t *bytes,
                            double spare_bytes, bool by_call)
{
    struct callers callers = {
        .of = mem_alloc(graph->nodes.count, sizeof(struct callee)),
        .all = mem_alloc(graph->calls.count + graph->nodes.count, sizeof(struct caller)),
    };
    list_callers(&callers, graph, by_call);
    find_likeliest(&callers, (uint32_t)graph->nodes.count, bytes, spare_bytes);
    return callers;
}

uint32_t callers_at_fraction(const struct callers *callers, uint32_t node, uint32_t first,
                             double fraction)
{
    const struct callee *callee = &callers->of[node];
    double before = callers->all[first].cost_so_far - callers->all[first].cost;
    double target = before + fraction * (callee->incoming - before);
    uint32_t low = first, high = callee->end - 1;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (callers->all[middle].cost_so_far < target)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double callers_doubt(const struct callers *callers, const struct call_graph *graph)
{
    double *largest_outlay = mem_alloc(graph->nodes.count, sizeof *largest_outlay), doubt = 0;
    for (uint32_t i = 0; i < callers->count; i++) {
        struct caller caller = callers->all[i];
        if (caller.node != CALLER_NONE)
            largest_outlay[caller.node] = MAX(largest_outlay[caller.node], caller.cost);
    }
    for (size_t node = 0; node < graph->nodes.count; node++) {
        struct callee callee = callers->of[node];
        if (callee.first == callee.end)
            continue;
        // All but the largest on either side may be misplaced, and displace as much again.
        double outlay = MAX(largest_outlay[node], (double)graph->nodes.at[node].self);
        doubt += 2 * MAX(callee.incoming - MAX(callers->all[callee.first].cost, outlay), 0);
    }
    free(largest_outlay);
    return doubt;
}

void callers_free(struct callers *callers)
{
    free(callers->of);
    free(callers->all);
}
