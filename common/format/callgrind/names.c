// Valgrind writes more than the function:
//
//     fib'2               a call of fib while fib is running
//     tax'buy'main        tax, called by buy, called by main (--separate-callers)
//     0x000000000001ab70  code without a symbol
//
// Real names hold apostrophes too (Lean's forIn', Rust's lifetimes), so a name is cut at the first
// only when the calls show that the file has caller chains.
#include "format/callgrind/names.h"

#include "names/syntax.h"

// Takes a recursion level such as "2'" off the front, and says whether there was one.
static bool skip_level(struct span *context)
{
    struct span rest = *context;
    if (!span_is_digits(span_split(&rest, '\'')))
        return false;
    *context = rest;
    return true;
}

// Takes one function off a chain. An apostrophe that no function could follow, or that begins a
// lifetime, is part of the name.
static struct span skip_link(struct span *chain)
{
    struct span rest = *chain;
    for (span_split(&rest, '\''); rest.size; span_split(&rest, '\'')) {
        struct span link = span_between(chain->data, rest.data - 1);
        bool in_name = span_starts(rest, ".") || span_starts(rest, " ") || span_starts(rest, "'") ||
                       span_ends(link, "<") || span_ends(link, "&") || span_ends(link, " ");
        if (!in_name) {
            *chain = rest;
            return link;
        }
    }
    struct span whole = *chain;
    *chain = rest;
    return whole;
}

// What follows the function and its level in a node's name.
static struct span chain_of(const struct call_graph *graph, size_t node)
{
    struct span chain = call_graph_name(graph, graph->nodes.at[node].name);
    skip_link(&chain);
    skip_level(&chain);
    return chain;
}

static bool has_caller_chains(const struct call_graph *graph)
{
    uint8_t *has_context = mem_alloc(graph->nodes.count, 1);
    for (size_t node = 0; node < graph->nodes.count; node++)
        has_context[node] = chain_of(graph, node).size > 0;
    // With no calls to ask, the file is taken at Valgrind's word.
    bool found = graph->calls.count == 0;
    for (size_t i = 0; !found && i < graph->calls.count; i++) {
        const struct graph_call *call = &graph->calls.at[i];
        if (!has_context[call->callee])
            continue;
        struct span caller = call_graph_name(graph, graph->nodes.at[call->caller].name);
        struct span context = chain_of(graph, call->callee);
        found = span_equal(skip_link(&context), skip_link(&caller));
    }
    free(has_context);
    return found;
}

static struct span strip_context(struct span name, bool chains, bool *recursive)
{
    struct span stem = name;
    if (chains) {
        stem = skip_link(&name);
        *recursive = skip_level(&name);
        return stem;
    }
    *recursive = span_chop_while(&stem, is_digit).size && span_chop(&stem, "'");
    return *recursive ? stem : name;
}

static bool is_bare_id(struct span name)
{
    return span_skip(&name, "(") && span_chop(&name, ")") && span_is_digits(name);
}

// Xdebug names each use of a proxy apart, as in "php::call_user_func:{/srv/shop.php:16}".
static uint32_t family_of(struct call_graph *graph, uint32_t name)
{
    struct span text = call_graph_name(graph, name);
    size_t site = span_find(text, ":{");
    return site == SPAN_NONE ? name : intern_add(&graph->names, span_head(text, site));
}

void callgrind_name_functions(struct call_graph *graph, bool from_valgrind)
{
    bool chains = from_valgrind && has_caller_chains(graph);
    struct buf text = {0};
    for (uint32_t id = 0; id < graph->nodes.count; id++) {
        struct graph_node *node = &graph->nodes.at[id];
        struct span full = call_graph_name(graph, node->name), name = full;
        if (from_valgrind)
            name = strip_context(full, chains, &node->recursive);
        if (from_valgrind && is_bare_id(name))
            diag_warn(
                NOWHERE,
                "a function has only the id %.*s for a name; record without --compress-mangled",
                SPAN_SHOW(name));
        bool unnamed = span_is(name, "???") || name_is_address(name);
        struct span object =
            unnamed ? span_basename(call_graph_name(graph, node->object)) : span_of("");
        if (name_is_known_path(object)) {
            buf_set(&text, name);
            buf_add_string(&text, " [");
            buf_add(&text, object);
            buf_add_char(&text, ']');
            name = buf_span(&text);
        }
        bool same = name.data == full.data && name.size == full.size;
        uint32_t shown = same ? node->name : intern_add(&graph->names, name);
        call_graph_assign(graph, id, shown, from_valgrind ? shown : family_of(graph, shown));
    }
    buf_free(&text);
}
