#include "summary/from_graph.h"

#include "graph/cycles.h"
#include "graph/invocations.h"

// What is known of a function in this run.
struct summary_member {
    uint32_t id; // in the summary
    bool is_proxy, recursive;
    uint32_t running; // invocations on the replayed stack
    uint64_t inclusive, calls;
};

struct graph_summarizer {
    struct summary *summary;
    const struct call_graph *graph;
    struct summary_member *members; // by the graph's function
    bool has_proxies;
};

static struct summary_member *member_of(const struct graph_summarizer *s, uint32_t node)
{
    return &s->members[s->graph->nodes.at[node].function];
}

static struct summary_function *function_of(const struct graph_summarizer *s,
                                            const struct summary_member *member)
{
    return &s->summary->functions.at[member->id];
}

static void add_invocations(const struct graph_summarizer *s)
{
    struct replay replay = replay_begin(s->graph);
    for (enum replay_step step; (step = replay_next(&replay));) {
        struct summary_member *member = member_of(s, replay.top->node);
        if (step == REPLAY_ENTER) {
            member->calls = add_saturating(member->calls, replay_calls(&replay));
            member->recursive |= member->running++ > 0;
        } else if (--member->running == 0) {
            member->inclusive += replay_cost(&replay);
        }
    }
    replay_end(&replay);
}

// Links what a proxy called to the nearest caller that is none. A proxy that calls nothing keeps
// the link from its caller, and one that nothing called stays the caller.
static void add_links_past_proxies(const struct graph_summarizer *s)
{
    struct id_table callers = {0}; // by depth, the depth of the caller that counts
    struct replay replay = replay_begin(s->graph);
    for (enum replay_step step; (step = replay_next(&replay));) {
        if (replay.depth == 0)
            continue;
        const struct summary_member *member = member_of(s, replay.top->node);
        bool from_proxy = member_of(s, replay.top[-1].node)->is_proxy;
        if (step == REPLAY_ENTER) {
            uint32_t above = (uint32_t)replay.depth - 1;
            id_table_set(&callers, replay.depth,
                         from_proxy && above ? id_table_get(&callers, above) : above);
        } else if (member->is_proxy ? replay.top->invocation->children == 0 : from_proxy) {
            const struct activation *caller =
                &replay.stack.at[id_table_get(&callers, replay.depth)];
            uint32_t line = s->graph->calls.at[caller[1].invocation->call].line;
            summary_add_link(s->summary,
                             (struct graph_call){member_of(s, caller->node)->id, member->id, line,
                                                 .count = replay_calls(&replay),
                                                 .cost = replay_cost(&replay)});
        }
    }
    replay_end(&replay);
    free(callers.at);
}

static void add_call_costs(const struct graph_summarizer *s)
{
    const struct call_graph *graph = s->graph;
    struct cycles cycles = cycles_find(graph);
    wide_t *of_node = call_graph_spent(graph);
    uint64_t *of_cycle = mem_alloc(graph->nodes.count, sizeof *of_cycle);
    for (size_t node = 0; node < graph->nodes.count; node++)
        of_cycle[cycles.component[node]] += graph->nodes.at[node].self;
    for (size_t i = 0; i < graph->calls.count; i++) {
        struct graph_call call = graph->calls.at[i];
        struct summary_member *callee = member_of(s, call.callee);
        uint32_t cycle = cycles.component[call.caller];
        callee->calls = add_saturating(callee->calls, call.count);
        if (cycle != cycles.component[call.callee])
            of_cycle[cycle] = add_saturating(of_cycle[cycle], call.cost);
        else
            callee->recursive = true;
    }
    // A recursive node's cost is already within that of its function's outermost call.
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        struct summary_member *member = member_of(s, node);
        uint64_t cost = (uint64_t)MIN(of_node[node], of_cycle[cycles.component[node]]);
        if (graph->nodes.at[node].recursive)
            member->recursive = true;
        else
            member->inclusive = add_saturating(member->inclusive, cost);
    }
    free(of_cycle);
    free(of_node);
    cycles_free(&cycles);
}

static bool names_proxy(const struct graph_summarizer *s, uint32_t name)
{
    return intern_find(&s->summary->proxies, call_graph_name(s->graph, name)) != NO_ID;
}

// From an id in the graph's names to one in the summary's.
static uint32_t copy_name(const struct graph_summarizer *s, uint32_t *copies, uint32_t name)
{
    if (copies[name] == NO_ID)
        copies[name] = intern_add(&s->summary->names, call_graph_name(s->graph, name));
    return copies[name];
}

static void add_members(struct graph_summarizer *s, struct place place)
{
    const struct call_graph *graph = s->graph;
    uint32_t *copies = mem_alloc_ids(intern_count(&graph->names));
    for (size_t i = 0; i < graph->functions.count; i++) {
        struct graph_function function = graph->functions.at[i];
        if (i + PREFETCH_AHEAD < graph->functions.count)
            intern_prefetch(&s->summary->names,
                            call_graph_name(graph, graph->functions.at[i + PREFETCH_AHEAD].name));
        struct span name = call_graph_name(graph, function.name);
        bool is_proxy = names_proxy(s, function.name) || names_proxy(s, function.family);
        function.object = copy_name(s, copies, function.object);
        function.file = copy_name(s, copies, function.file);
        function.name = copy_name(s, copies, function.name);
        s->members[i].id = summary_function(s->summary, function);
        s->members[i].is_proxy = is_proxy && graph->exact;
        s->has_proxies |= s->members[i].is_proxy;
        if (is_proxy && !graph->exact)
            diag_warn(place,
                      "cannot look through %.*s, since only the records of Xdebug and cg-record "
                      "say which call led to which",
                      SPAN_SHOW(name));
    }
    free(copies);
    for (uint32_t node = 0; node < graph->nodes.count; node++)
        function_of(s, member_of(s, node))->self += graph->nodes.at[node].self;
}

static void add_direct_links(const struct graph_summarizer *s)
{
    for (size_t i = 0; i < s->graph->calls.count; i++) {
        struct graph_call link = s->graph->calls.at[i];
        const struct summary_member *caller = member_of(s, link.caller),
                                    *callee = member_of(s, link.callee);
        link.caller = caller->id;
        link.callee = callee->id;
        if (!caller->is_proxy && !callee->is_proxy)
            summary_add_link(s->summary, link);
    }
}

bool summarize_graph(const struct call_graph *graph, struct place place, void *summary)
{
    if (!summary_add_run(summary, buf_span(&graph->event), graph->unit, graph->total, place))
        return false;
    summary_add_headers(summary, buf_span(&graph->headers));
    struct graph_summarizer s = {summary, graph,
                                 mem_alloc(graph->functions.count, sizeof(struct summary_member))};
    add_members(&s, place);
    if (!s.summary->without_links)
        add_direct_links(&s);
    if (s.has_proxies)
        add_links_past_proxies(&s);
    if (graph->exact)
        add_invocations(&s);
    else
        add_call_costs(&s);
    for (size_t i = 0; i < graph->functions.count; i++) {
        struct summary_function *function = function_of(&s, &s.members[i]);
        function->calls = add_saturating(function->calls, s.members[i].calls);
        function->recursive |= s.members[i].recursive;
        // A proxy has passed its callees on, and is left with its self cost.
        if (!s.members[i].is_proxy)
            function->inclusive = add_saturating(function->inclusive, s.members[i].inclusive);
    }
    free(s.members);
    return true;
}
