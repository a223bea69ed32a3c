// An orphan is a callee without a record. Its cost is mostly there all the same, in a record that
// spends more than its callers pay:
//
//     sell   self 3     calls "tax [2/2]" for 10
//     buy    self 2     calls "tax [1/2]" for 30
//     tax    self 40                                 40 unpaid
//
// Orphans are paired with records by one likeness after another, the surest first.
#include "graph/callees.h"

enum callees_likeness {
    SAME_NAME_AND_FILE,
    SAME_NAME_AND_BASENAME,
    SAME_NAME_AND_COST,
    SAME_NAME,
    SAME_COST_AND_WORDS,
    LIKENESS_COUNT
};

// These bound the work, where many records are alike or a name is very long.
enum { MOST_CANDIDATES = 32, MOST_NAME_BYTES = 500 };

struct callees_orphan {
    uint32_t node;
    uint32_t name; // of its namesakes: its own, or that less a mark
    uint64_t cost; // of the calls to it
};

struct callees_resolver {
    struct call_graph *graph;
    bool cost_missing;
    VEC(struct callees_orphan) orphans; // not yet paired
    uint32_t *meant;                    // by node, the record that it was paired with, or NO_ID
    uint64_t *unpaid, *paid;            // by record: before any pairing, and by the pairings
};

// For each node, the cost of the calls to it from other nodes. The caller frees the array.
static wide_t *incoming_costs(const struct call_graph *graph)
{
    wide_t *costs = mem_alloc(graph->nodes.count, sizeof *costs);
    for (size_t i = 0; i < graph->calls.count; i++)
        if (graph->calls.at[i].caller != graph->calls.at[i].callee)
            costs[graph->calls.at[i].callee] += graph->calls.at[i].cost;
    return costs;
}

static uint64_t excess(wide_t a, wide_t b)
{
    return a > b ? (uint64_t)MIN(a - b, UINT64_MAX) : 0;
}

static bool is_no_letter(char c)
{
    return !is_alpha(c) && c != '_' && (unsigned char)c < 0x80;
}

// A name less a mark that tells its uses apart, such as " [1/2]" or "#2".
static struct span without_mark(struct span name)
{
    struct span stem = name, mark = span_chop_while(&stem, is_no_letter);
    size_t blank = span_last_index(mark, ' ');
    if (blank != SPAN_NONE)
        return span_head(name, stem.size + blank);
    return span_head(name, stem.size + span_skip_while(&mark, is_digit).size);
}

static bool is_in_word(char c)
{
    return !is_no_letter(c) || is_digit(c);
}

static struct span next_word(struct span *text)
{
    span_skip_while(text, is_no_letter);
    return span_skip_while(text, is_in_word);
}

// Whether `part` has words, and `whole` has them all in that order: "tax" and "Shop::tax(int)".
static bool holds_words(struct span whole, struct span part)
{
    struct span wanted = next_word(&part);
    for (struct span word; wanted.size && (word = next_word(&whole)).size;)
        if (span_equal(word, wanted) && (wanted = next_word(&part)).size == 0)
            return true;
    return false;
}

static struct idmap_key key_of(struct call_graph *graph, enum callees_likeness likeness,
                               uint32_t node, uint32_t name, uint64_t cost)
{
    struct graph_node where = graph->nodes.at[node];
    struct idmap_key key = {likeness == SAME_COST_AND_WORDS ? 0 : name, where.thread};
    if (likeness == SAME_NAME_AND_FILE)
        key.b = where.file;
    else if (likeness == SAME_NAME_AND_BASENAME)
        key.b = intern_add(&graph->names, span_basename(call_graph_name(graph, where.file)));
    else if (likeness != SAME_NAME)
        key.b = (uint32_t)hash_words(cost, 0);
    return key;
}

static uint64_t still_unpaid(const struct callees_resolver *r, uint32_t record)
{
    return excess(r->unpaid[record], r->paid[record]);
}

static bool may_mean(const struct callees_resolver *r, enum callees_likeness likeness,
                     struct callees_orphan orphan, uint32_t record)
{
    const struct call_graph *graph = r->graph;
    uint32_t called = graph->nodes.at[orphan.node].name, recorded = graph->nodes.at[record].name;
    if (likeness == SAME_COST_AND_WORDS) {
        struct span a = call_graph_name(graph, called), b = call_graph_name(graph, recorded);
        return orphan.cost && still_unpaid(r, record) == orphan.cost &&
               MAX(a.size, b.size) <= MOST_NAME_BYTES && (holds_words(a, b) || holds_words(b, a));
    }
    // Some profilers round each cost down, so half will do.
    return (called == recorded && !r->cost_missing) ||
           orphan.cost - orphan.cost / 2 <= r->unpaid[record];
}

// Takes each orphan for the most unpaid of the records that are like it.
static void pair_by(struct callees_resolver *r, enum callees_likeness likeness)
{
    struct call_graph *graph = r->graph;
    struct idmap firsts = {0};
    uint32_t *next = mem_alloc_ids(graph->nodes.count);
    for (uint32_t node = (uint32_t)graph->nodes.count; node-- > 0;) {
        if (!graph->nodes.at[node].recorded)
            continue;
        struct idmap_key key =
            key_of(graph, likeness, node, graph->nodes.at[node].name, still_unpaid(r, node));
        next[node] = idmap_find(&firsts, key);
        idmap_set(&firsts, key, node);
    }
    size_t left = 0;
    for (size_t i = 0; i < r->orphans.count; i++) {
        struct callees_orphan orphan = r->orphans.at[i];
        uint32_t best = NO_ID;
        uint32_t record =
            idmap_find(&firsts, key_of(graph, likeness, orphan.node, orphan.name, orphan.cost));
        for (int tried = 0; record != NO_ID && tried < MOST_CANDIDATES; tried++) {
            if ((best == NO_ID || still_unpaid(r, record) > still_unpaid(r, best)) &&
                may_mean(r, likeness, orphan, record))
                best = record;
            record = next[record];
        }
        r->meant[orphan.node] = best;
        if (best == NO_ID)
            r->orphans.at[left++] = orphan;
        else
            r->paid[best] = add_saturating(r->paid[best], orphan.cost);
    }
    r->orphans.count = left;
    free(next);
    idmap_free(&firsts);
}

// By name, whether a record has it. The caller frees the array.
static bool *recorded_names(const struct call_graph *graph)
{
    bool *recorded = mem_alloc(intern_count(&graph->names), sizeof *recorded);
    for (size_t node = 0; node < graph->nodes.count; node++)
        recorded[graph->nodes.at[node].name] |= graph->nodes.at[node].recorded;
    return recorded;
}

static void find_orphans(struct callees_resolver *r, const bool *in_use)
{
    const struct call_graph *graph = r->graph;
    wide_t *incoming = incoming_costs(graph), *spent = call_graph_spent(graph);
    bool *recorded = recorded_names(graph);
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        uint32_t name = graph->nodes.at[node].name;
        r->unpaid[node] = excess(spent[node], incoming[node]);
        if (graph->nodes.at[node].recorded || !in_use[node])
            continue;
        uint32_t stem = intern_find(&graph->names, without_mark(call_graph_name(graph, name)));
        VEC_PUSH(r->orphans,
                 (struct callees_orphan){node, recorded[name] || stem == NO_ID ? name : stem,
                                         excess(incoming[node], 0)});
    }
    free(recorded);
    free(spent);
    free(incoming);
}

static void pair_orphans(struct call_graph *graph, const bool *in_use, bool cost_missing)
{
    size_t count = graph->nodes.count;
    struct callees_resolver r = {.graph = graph,
                                 .cost_missing = cost_missing,
                                 .meant = mem_alloc_ids(count),
                                 .unpaid = mem_alloc(count, sizeof(uint64_t)),
                                 .paid = mem_alloc(count, sizeof(uint64_t))};
    find_orphans(&r, in_use);
    for (enum callees_likeness likeness = 0; r.orphans.count && likeness < LIKENESS_COUNT;
         likeness++)
        pair_by(&r, likeness);
    for (size_t i = 0; i < graph->calls.count; i++) {
        uint32_t *callee = &graph->calls.at[i].callee, meant = r.meant[*callee];
        if (meant == NO_ID)
            continue;
        if (graph->nodes.at[meant].file == GRAPH_NO_NAME && graph->nodes.at[*callee].file_stated)
            graph->nodes.at[meant].file = graph->nodes.at[*callee].file;
        *callee = meant;
    }
    free(r.orphans.at);
    free(r.meant);
    free(r.unpaid);
    free(r.paid);
}

static bool fill_gaps(struct call_graph *graph, bool cost_missing)
{
    wide_t *incoming = incoming_costs(graph), *spent = call_graph_spent(graph);
    bool *recorded = recorded_names(graph), fits = true;
    for (uint32_t id = 0; fits && id < graph->nodes.count; id++) {
        struct graph_node *node = &graph->nodes.at[id];
        // An orphan that still has a namesake has it in another thread, where its cost may be.
        bool elsewhere = !node->recorded && recorded[node->name] && !cost_missing;
        if (node->has_cost_line || elsewhere || incoming[id] <= spent[id])
            continue;
        node->self = excess(incoming[id], spent[id]);
        fits = incoming[id] - spent[id] == node->self && add_checked(&graph->total, node->self);
    }
    free(recorded);
    free(spent);
    free(incoming);
    return fits;
}

// By node, whether it has a record or a caller. The caller frees the array.
static bool *nodes_in_use(const struct call_graph *graph)
{
    bool *in_use = mem_alloc(graph->nodes.count, sizeof *in_use);
    for (size_t node = 0; node < graph->nodes.count; node++)
        in_use[node] = graph->nodes.at[node].recorded;
    for (size_t i = 0; i < graph->calls.count; i++)
        in_use[graph->calls.at[i].callee] = true;
    return in_use;
}

static void drop_unused(struct call_graph *graph)
{
    bool *in_use = nodes_in_use(graph);
    uint32_t *ids = mem_alloc(graph->nodes.count, sizeof *ids), count = 0;
    for (size_t node = 0; node < graph->nodes.count; node++) {
        if (in_use[node]) {
            ids[node] = count;
            graph->nodes.at[count++] = graph->nodes.at[node];
        }
    }
    graph->nodes.count = count;
    for (size_t i = 0; i < graph->calls.count; i++) {
        graph->calls.at[i].caller = ids[graph->calls.at[i].caller];
        graph->calls.at[i].callee = ids[graph->calls.at[i].callee];
    }
    for (size_t i = 0; i < graph->unclaimed.count; i++)
        graph->unclaimed.at[i].node = ids[graph->unclaimed.at[i].node];
    for (size_t i = 0; i < graph->line_costs.count; i++)
        graph->line_costs.at[i].node = ids[graph->line_costs.at[i].node];
    free(ids);
    free(in_use);
}

bool callees_resolve(struct call_graph *graph, enum callees_evidence evidence)
{
    idmap_free(&graph->call_ids);
    idmap_free(&graph->node_ids);
    idmap_free(&graph->line_ids);
    VEC_FREE(graph->last_node);
    bool all_recorded = true, all_have_costs = true;
    for (size_t node = 0; node < graph->nodes.count; node++) {
        all_recorded &= graph->nodes.at[node].recorded;
        all_have_costs &= graph->nodes.at[node].has_cost_line;
    }
    if (!all_recorded) {
        bool *in_use = nodes_in_use(graph);
        pair_orphans(graph, in_use, evidence == CALLEES_COST_MISSING);
        free(in_use);
        drop_unused(graph);
    }
    // An exact graph's costs are all in its invocations.
    return all_have_costs || graph->exact || evidence == CALLEES_ADD_NOTHING ||
           fill_gaps(graph, evidence == CALLEES_COST_MISSING);
}
