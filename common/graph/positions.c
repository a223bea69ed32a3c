#include "graph/positions.h"

#include "names/syntax.h"

struct position_maker {
    const struct call_graph *graph;
    struct frames *table;
    const uint32_t *frames;
    struct id_table files; // by name in the graph, the table's string
};

// A function without source, such as one of PHP's own, has no position, and so its caller's line.
// But native code without debug information keeps its cost, at ???:0 as in callgrind_annotate.
static uint32_t frame_at(struct position_maker *m, uint32_t node, uint32_t file, uint32_t line)
{
    struct span path = call_graph_name(m->graph, file);
    if (!m->graph->is_native &&
        (!line || !name_is_known_path(path) || file == m->graph->sourceless))
        return m->frames[node];
    if (id_table_get(&m->files, file) == NO_ID)
        id_table_set(&m->files, file, functions_add_string(&m->table->functions, path));
    uint32_t function = m->table->list.at[m->frames[node]].function;
    return frames_add_record(m->table, (struct frame_record){line, function, m->files.at[file]});
}

static int compare_shares(const void *left, const void *right)
{
    const struct line_share *a = left, *b = right;
    if (a->node != b->node)
        return compare_numbers(a->node, b->node);
    return a->cost != b->cost ? compare_numbers(b->cost, a->cost)
                              : compare_numbers(a->frame, b->frame);
}

// Each node gets a share for what its line costs leave, so that it has at least one.
static void group_shares(struct positions *positions, struct position_maker *m, size_t first)
{
    const struct call_graph *graph = m->graph;
    struct node_shares *of = positions->of_nodes;
    for (size_t i = first; i < positions->shares.count; i++)
        of[positions->shares.at[i].node].cost += positions->shares.at[i].cost;
    for (uint32_t id = 0; id < graph->nodes.count; id++) {
        struct graph_node node = graph->nodes.at[id];
        uint32_t line = graph->lines == GRAPH_FIRST_LINES ? node.line : 0;
        uint64_t rest = node.self - MIN(of[id].cost, node.self);
        VEC_PUSH(positions->shares,
                 (struct line_share){id, frame_at(m, id, node.file, line), rest});
        of[id].cost += rest;
    }
    mem_sort(positions->shares.at + first, positions->shares.count - first,
             sizeof(struct line_share), compare_shares);
    for (size_t i = first; i < positions->shares.count; i++) {
        struct node_shares *shares = &of[positions->shares.at[i].node];
        shares->first = shares->end ? shares->first : i;
        shares->end = i + 1;
    }
}

struct positions *positions_make(const struct call_graph *graph, struct frames *table,
                                 const uint32_t *frames)
{
    struct position_maker m = {graph, table, frames};
    struct positions *positions = mem_alloc(1, sizeof *positions);
    positions->call_frames = mem_alloc(graph->calls.count, sizeof *positions->call_frames);
    for (size_t i = 0; i < graph->calls.count; i++) {
        struct graph_call call = graph->calls.at[i];
        positions->call_frames[i] = frame_at(&m, call.caller, call.file, call.line);
    }
    for (size_t i = 0; i < graph->line_costs.count; i++) {
        struct line_cost at = graph->line_costs.at[i];
        uint32_t frame = frame_at(&m, at.node, at.file, at.line);
        VEC_PUSH(positions->shares, (struct line_share){at.node, frame, at.cost});
    }
    positions->unread = graph->exact ? positions->shares.count : 0;
    positions->of_nodes = mem_alloc(graph->nodes.count, sizeof *positions->of_nodes);
    group_shares(positions, &m, positions->unread);
    free(m.files.at);
    return positions;
}

static uint64_t take(struct positions *positions, struct line_share *share, uint64_t cost)
{
    if (cost)
        VEC_PUSH(positions->taken, (struct line_share){share->node, share->frame, cost});
    share->cost -= MIN(cost, share->cost);
    return cost;
}

static void take_from_node(struct positions *positions, uint32_t node, uint64_t cost,
                           uint64_t grain)
{
    struct node_shares *of = &positions->of_nodes[node];
    struct line_share *shares = positions->shares.at;
    uint64_t rest = cost;
    for (size_t i = of->first; cost < of->cost && i + 1 < of->end; i++) {
        uint64_t part = (uint64_t)((wide_t)shares[i].cost * cost / of->cost);
        if (part < grain)
            break;
        rest -= take(positions, &shares[i], part);
    }
    while (rest && of->end > of->first + 1) {
        struct line_share *last = &shares[of->end - 1];
        rest -= take(positions, last, MIN(rest, last->cost));
        of->end -= last->cost == 0;
    }
    take(positions, &shares[of->first], rest);
    of->cost -= MIN(cost, of->cost);
}

void positions_take(struct positions *positions, uint32_t node, uint64_t cost, uint64_t grain)
{
    positions->taken.count = 0;
    take_from_node(positions, node, cost, MAX(grain, 1));
}

void positions_take_invocation(struct positions *positions, const struct call_graph *graph,
                               uint32_t node, const struct invocation *invocation)
{
    size_t index = (size_t)(invocation - graph->invocations.at);
    uint64_t rest = invocation->self;
    positions->taken.count = 0;
    while (positions->unread && graph->line_costs.at[positions->unread - 1].invocation >= index) {
        struct line_share *share = &positions->shares.at[--positions->unread];
        if (share->node == node)
            rest -= take(positions, share, MIN(rest, share->cost));
    }
    take_from_node(positions, node, rest, 1);
}

void positions_free(struct positions *positions)
{
    if (!positions)
        return;
    free(positions->call_frames);
    free(positions->taken.at);
    free(positions->shares.at);
    free(positions->of_nodes);
    free(positions);
}
