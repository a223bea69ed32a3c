#include "summary/from_graph.h"

#include "graph/cycles.h"
#include "graph/invocations.h"

// What is known of a function in this run.
struct summary_member {
    uint32_t id; // in the summary
    bool is_proxy, recursive;
    uint64_t inclusive, calls;
};

struct graph_summarizer {
    struct summary *summary;
    const struct call_graph *graph;
    struct summary_member *members; // by the graph's function
    uint32_t *functions;            // by node; a copy that fits in the cache where the nodes do not
    uint64_t factor;                // from its costs to the summary's
    uint32_t *links;                // by its call, the summary's link or NO_ID; NULL without links
    bool has_proxies;
};

static struct summary_member *member_of(const struct graph_summarizer *s, uint32_t node)
{
    return &s->members[s->functions[node]];
}

// For prefetching, as callees come in no order. Past the last call, it gives that one's callee.
static const struct summary_member *callee_ahead(const struct graph_summarizer *s, size_t call)
{
    return member_of(s, s->graph->calls.at[MIN(call, s->graph->calls.count - 1)].callee);
}

static struct summary_function *function_of(const struct graph_summarizer *s,
                                            const struct summary_member *member)
{
    return &s->summary->functions.at[member->id];
}

// Only the outermost invocation on the stack adds to the cost of its function, or of its link.
static void add_invocations(const struct graph_summarizer *s)
{
    uint32_t *running = mem_alloc(s->summary->functions.count, sizeof *running);
    uint32_t *linking = mem_alloc(s->summary->links.count, sizeof *linking);
    struct replay replay = replay_begin(s->graph);
    for (enum replay_step step; (step = replay_next(&replay));) {
        struct summary_member *member = member_of(s, replay.top->node);
        uint32_t link = s->links && replay.depth ? s->links[replay.top->invocation->call] : NO_ID;
        if (step == REPLAY_ENTER) {
            member->calls = add_saturating(member->calls, replay_calls(&replay));
            if (running[member->id]++ == 0)
                summary_enter(s->summary, member->id);
            else
                member->recursive = true;
        } else if (--running[member->id] == 0) {
            member->inclusive += replay_cost(&replay);
            summary_leave(s->summary, member->id, replay_cost(&replay) * s->factor);
        }
        if (link != NO_ID && step == REPLAY_ENTER)
            linking[link]++;
        else if (link != NO_ID && --linking[link] == 0)
            s->summary->links.at[link].inclusive += replay_cost(&replay) * s->factor;
    }
    replay_end(&replay);
    free(linking);
    free(running);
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
            uint64_t cost = replay_cost(&replay) * s->factor;
            summary_add_link(s->summary,
                             (struct summary_link){member_of(s, caller->node)->id, member->id, line,
                                                   replay_calls(&replay), cost, cost});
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
        PREFETCH_ITEM(callee_ahead(s, i + PREFETCH_AHEAD));
        struct graph_call call = graph->calls.at[i];
        struct summary_member *callee = member_of(s, call.callee);
        uint32_t cycle = cycles.component[call.caller];
        callee->calls = add_saturating(callee->calls, call.count);
        if (cycle != cycles.component[call.callee])
            of_cycle[cycle] = add_saturating(of_cycle[cycle], call.cost);
        else
            callee->recursive = true;
        // Where names have been made one, as a function's and its clone's, the call is within that.
        const struct summary_member *caller = member_of(s, call.caller);
        if (caller != callee && caller->id == callee->id && !graph->nodes.at[call.callee].recursive)
            of_node[call.callee] -= MIN(of_node[call.callee], call.cost);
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
    const struct summary_options *options = &s->summary->options;
    return span_is_one_of(call_graph_name(s->graph, name), options->proxies, options->proxy_count);
}

static void add_members(struct graph_summarizer *s, struct place place)
{
    const struct call_graph *graph = s->graph;
    for (uint32_t i = 0; i < graph->functions.count; i++) {
        struct graph_function function = graph->functions.at[i];
        if (i + PREFETCH_AHEAD < graph->functions.count)
            intern_prefetch(&s->summary->identities.strings,
                            call_graph_name(graph, graph->functions.at[i + PREFETCH_AHEAD].name));
        struct span name = call_graph_name(graph, function.name);
        bool is_proxy = names_proxy(s, function.name) || names_proxy(s, function.family);
        s->members[i].id = summary_function(s->summary, call_graph_function(graph, i));
        s->members[i].is_proxy = is_proxy && graph->exact;
        s->has_proxies |= s->members[i].is_proxy;
        if (is_proxy && !graph->exact)
            diag_warn(place,
                      "cannot look through %.*s: --proxy needs the whole call tree, which only "
                      "profiles from Xdebug and cg-record have",
                      SPAN_SHOW(name));
    }
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        s->functions[node] = graph->nodes.at[node].function;
        function_of(s, member_of(s, node))->self += graph->nodes.at[node].self * s->factor;
    }
}

// A link has no file, so it cannot give the line of a call in code that is inlined from another.
static uint32_t line_of(const struct call_graph *graph, struct graph_call call)
{
    return call.file == GRAPH_NO_NAME || call.file == graph->nodes.at[call.caller].file ? call.line
                                                                                        : 0;
}

static struct summary_link link_of(const struct graph_summarizer *s, struct graph_call call)
{
    uint64_t cost = multiply_saturating(call.cost, s->factor);
    return (struct summary_link){member_of(s, call.caller)->id, member_of(s, call.callee)->id,
                                 line_of(s->graph, call),       call.count,
                                 s->graph->exact ? 0 : cost,    cost};
}

static void add_direct_links(struct graph_summarizer *s)
{
    const struct graph_call *calls = s->graph->calls.at;
    size_t count = s->graph->calls.count;
    s->links = mem_alloc_ids(count);
    for (size_t i = 0; i < count; i++) {
        size_t ahead = i + PREFETCH_AHEAD;
        PREFETCH_ITEM(callee_ahead(s, ahead + PREFETCH_AHEAD));
        if (ahead < count)
            summary_prefetch_link(s->summary, link_of(s, calls[ahead]));
        if (!member_of(s, calls[i].caller)->is_proxy && !member_of(s, calls[i].callee)->is_proxy)
            s->links[i] = summary_add_link(s->summary, link_of(s, calls[i]));
    }
}

bool summarize_graph(struct summary *summary, const struct call_graph *graph,
                     const struct graph_stated *stated, struct place place)
{
    struct graph_summarizer s = {summary, graph};
    if (!summary_add_whole_run(summary, buf_span(&graph->event), graph->unit, graph->total, place,
                               &s.factor))
        return false;
    summary->has_graphs = true;
    summary->lacks_calls |= graph->lacks_calls;
    summary_add_headers(summary, buf_span(&graph->headers));
    s.members = mem_alloc(graph->functions.count, sizeof *s.members);
    s.functions = mem_alloc(graph->nodes.count, sizeof *s.functions);
    add_members(&s, place);
    if (!summary->options.without_links)
        add_direct_links(&s);
    if (s.has_proxies)
        add_links_past_proxies(&s);
    if (graph->exact)
        add_invocations(&s);
    else if (!stated)
        add_call_costs(&s);
    for (size_t i = 0; i < graph->functions.count; i++) {
        if (stated) {
            s.members[i].inclusive = stated[i].inclusive;
            s.members[i].calls = stated[i].calls;
        }
        struct summary_function *function = function_of(&s, &s.members[i]);
        function->calls = add_saturating(function->calls, s.members[i].calls);
        function->recursive |= s.members[i].recursive;
        // A proxy has passed its callees on, and is left with its self cost.
        if (!s.members[i].is_proxy)
            function->inclusive = add_saturating(
                function->inclusive, multiply_saturating(s.members[i].inclusive, s.factor));
    }
    free(s.members);
    free(s.functions);
    free(s.links);
    return true;
}
