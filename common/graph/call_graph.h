// One run of a program as a callgrind file records it: self costs, and the costs of calls.
#ifndef GRAPH_CALL_GRAPH_H
#define GRAPH_CALL_GRAPH_H

#include "base/table/idmap.h"
#include "base/table/intern.h"
#include "base/text/buf.h"
#include "stacks/function.h"
#include "stacks/unit.h"

// Objects, files and names are ids in the graph's `names`. The empty name stands for "not given".
#define GRAPH_NO_NAME 0U

// A line number as a graph keeps it: 0, for "not given", if it does not fit.
static inline uint32_t graph_line(uint64_t line)
{
    return line <= UINT32_MAX ? (uint32_t)line : 0;
}

// What the user calls a function.
struct graph_function {
    uint32_t object, file, name;
    uint32_t line;   // of its first cost, or 0
    uint32_t family; // its name, less what the profiler added to tell its uses apart
    uint32_t number; // as struct function has it
};

// Where the profiler sums costs: a function, in one thread, perhaps in one calling context.
struct graph_node {
    uint32_t object, file, name, thread;
    uint32_t line;
    uint32_t function; // NO_ID until call_graph_assign
    uint64_t self;
    bool recorded;      // it has a record of its own, and is not just a callee
    bool has_cost_line; // of self cost, even if that is 0
    bool file_stated;   // by a call to it, and not taken to be the caller's
    bool recursive;     // it stands for calls made while its function was already on the stack
};

// Calls from one line of one node to another node. The sums saturate.
struct graph_call {
    uint32_t caller, callee, line;
    uint32_t file; // that has the line; for inlined code it is not the caller's
    uint64_t count, cost;
};

// Adds the count and the cost.
static inline void graph_call_merge(struct graph_call *sum, struct graph_call more)
{
    sum->count = add_saturating(sum->count, more.count);
    sum->cost = add_saturating(sum->cost, more.cost);
}

// One return from a function, or all the returns that had one stack. See invocations.h.
struct invocation {
    uint64_t self;
    uint32_t call; // that led here; NO_ID for a root
    uint32_t children : 31;
    uint32_t inlined : 1; // into its caller, so that it stands for no calls
};

// The self cost of a node at one line, or at none.
struct line_cost {
    uint32_t node, file, line;
    uint32_t invocation; // that has it, if the graph is exact
    uint64_t cost;
};

// What a profiler says of the lines that have self cost.
enum graph_lines {
    GRAPH_FIRST_LINES, // only where each function begins
    GRAPH_ALL_LINES,   // see `line_costs`
    GRAPH_NO_LINES,    // nothing, though it could have
};

struct unclaimed {
    uint32_t invocation, node;
    uint64_t cost; // of itself and its calls, as the record states them
};

struct call_graph {
    struct intern names;
    VEC(struct graph_function) functions;
    VEC(struct graph_node) nodes;
    VEC(struct graph_call) calls;
    uint64_t total;      // of all self costs
    struct buf event;    // what the costs count, in the profiler's words
    struct unit unit;    // and what that means
    struct buf headers;  // "key: value" lines
    uint32_t command;    // of the process, as a name
    uint64_t pid;        // 0 if not given
    uint32_t sourceless; // the file that functions without source have, or GRAPH_NO_NAME

    enum graph_lines lines;
    VEC(struct line_cost) line_costs;
    bool is_native; // its functions are machine code

    bool lacks_calls; // the profiler did not count them
    bool exact;       // the invocations give the whole call tree
    VEC(struct invocation) invocations;
    VEC(struct unclaimed) unclaimed;
    VEC(uint64_t) repeats; // by invocation, its calls after the first; none past the end

    struct idmap homes, node_ids, call_ids, function_ids, line_ids;
    struct id_table last_node; // by name
};

// An empty graph, for call_graph_free to free.
struct call_graph call_graph_make(void);

void call_graph_free(struct call_graph *graph);

// A copy of the total, the functions, the nodes and the calls, for call_graph_free to free. It has
// no names, and takes no more nodes or calls.
struct call_graph call_graph_copy_costs(const struct call_graph *graph);

// Drops all costs, nodes and calls. The names stay, and so does what the headers said.
void call_graph_clear(struct call_graph *graph);

// It has a NUL after it, and lives as long as the graph.
static inline struct span call_graph_name(const struct call_graph *graph, uint32_t name)
{
    return intern_get(&graph->names, name);
}

// Its spans live as long as the graph.
struct function call_graph_function(const struct call_graph *graph, uint32_t id);

// The slow half of call_graph_node.
uint32_t call_graph_look_up(struct call_graph *graph, uint32_t object, uint32_t file, uint32_t name,
                            uint32_t thread);

// The id of a node, which is made if it is new.
static inline uint32_t call_graph_node(struct call_graph *graph, uint32_t object, uint32_t file,
                                       uint32_t name, uint32_t thread)
{
    uint32_t id = id_table_get(&graph->last_node, name);
    if (id != NO_ID) {
        const struct graph_node *node = &graph->nodes.at[id];
        if (node->file == file && node->object == object && node->thread == thread)
            return id;
    }
    return call_graph_look_up(graph, object, file, name, thread);
}

enum { GRAPH_PREFETCH_NAMES = 128 };

// Begins to load all that it takes to find the nodes with these names, of which there are at most
// GRAPH_PREFETCH_NAMES. This pays once the names have outgrown the processor's cache.
void call_graph_prefetch_nodes(const struct call_graph *graph, const struct span *names,
                               size_t count);

// Adds to the calls with the same ends and line, and returns their index. Most nodes have one
// record, whose calls need no search: `first_record` says so, and at worst leaves two entries.
static inline uint32_t call_graph_add_call(struct call_graph *graph, struct graph_call call,
                                           bool first_record)
{
    uint32_t id = (uint32_t)graph->calls.count;
    if (!first_record)
        id = idmap_add(&graph->call_ids, (struct idmap_key){call.callee, call.caller, call.line},
                       id);
    // The key has no room for the file, and hardly ever needs it.
    if (id < graph->calls.count && graph->calls.at[id].file == call.file) {
        graph_call_merge(&graph->calls.at[id], call);
        return id;
    }
    VEC_PUSH(graph->calls, call);
    return (uint32_t)graph->calls.count - 1;
}

// Adds to `line_costs`. In an exact graph, the cost is that of the next invocation to be logged.
void call_graph_add_line_cost(struct call_graph *graph, struct line_cost cost);

// Says which function a node belongs to: the one with its object and file, and this name.
void call_graph_assign(struct call_graph *graph, uint32_t node, uint32_t name, uint32_t family);

// For each node, its self cost with that of its calls to other nodes. The caller frees the array.
wide_t *call_graph_spent(const struct call_graph *graph);

#endif
