#include "format/webgrind/read.h"

#include <inttypes.h>

#include "base/io/binary.h"
#include "format/callgrind/event.h"
#include "format/header.h"
#include "summary/from_graph.h"

// Four numbers: the other function, the line, the calls and the cost.
enum { LINK_SIZE = 16 };

struct webgrind_record {
    uint64_t inclusive, calls;
    struct cursor callers; // the callees say the same again
};

struct webgrind_reader {
    struct call_graph graph; // with a node for each record
    struct place place;
    struct caveats *caveats;
    struct span file;
    uint64_t version, count;
    VEC(struct webgrind_record) records;
};

static bool damaged(const struct webgrind_reader *r, const char *what, size_t offset)
{
    return diag_error(
        r->place,
        "damaged webgrind file: %s, at offset %zu; run cg2webgrind on the callgrind file again",
        what, offset);
}

// `functions` ends where the headers begin. Records must come in order, so none is read twice.
static bool read_function(struct webgrind_reader *r, struct cursor *functions)
{
    uint32_t line = r->version == 7 ? (uint32_t)cursor_le(functions, 4) : 0;
    uint64_t self = cursor_le(functions, 4), inclusive = cursor_le(functions, 4);
    uint64_t calls = cursor_le(functions, 4), callers = cursor_le(functions, 4);
    uint64_t callees = r->version == 7 ? cursor_le(functions, 4) : 0;
    size_t links_at = functions->at;
    struct cursor links = {cursor_bytes(functions, (callers + callees) * LINK_SIZE)};
    struct span file = cursor_line(functions), name = cursor_line(functions);
    if (functions->overrun)
        return damaged(r, "a function runs past the end", functions->at);
    for (; links.at < links.bytes.size; cursor_bytes(&links, LINK_SIZE - 4))
        if (cursor_le(&links, 4) >= r->count)
            return damaged(r, "a call refers to a function that does not exist",
                           links_at + links.at - 4);

    struct call_graph *graph = &r->graph;
    struct graph_node node = {.file = intern_add(&graph->names, file), .line = line, .self = self};
    node.name = intern_add(&graph->names, name);
    VEC_PUSH(graph->nodes, node);
    call_graph_assign(graph, (uint32_t)r->records.count, node.name, node.name);
    graph->total += self;
    VEC_PUSH(r->records, (struct webgrind_record){
                             inclusive, calls, {span_head(links.bytes, callers * LINK_SIZE)}});
    return true;
}

static void add_calls(struct webgrind_reader *r, uint32_t callee)
{
    for (struct cursor callers = r->records.at[callee].callers; callers.at < callers.bytes.size;) {
        struct graph_call call = {(uint32_t)cursor_le(&callers, 4), callee};
        call.line = (uint32_t)cursor_le(&callers, 4);
        call.file = r->graph.nodes.at[call.caller].file;
        call.count = cursor_le(&callers, 4);
        call.cost = cursor_le(&callers, 4);
        VEC_PUSH(r->graph.calls, call);
    }
}

static bool read_headers(struct webgrind_reader *r, size_t offset, const char *wanted)
{
    // The oldest files have no events line; they came from Xdebug 2.
    struct span event = span_of("Time"), lines = span_from(r->file, offset), match;
    if (lines.size && !span_ends(lines, "\n"))
        return damaged(r, "the headers are cut off", r->file.size);
    while (lines.size) {
        struct span line = span_trim(input_strip_line(span_split(&lines, '\n'))), events = line;
        if (line.size && !span_contains(line, ":"))
            return damaged(r, "unexpected data follows the headers",
                           (size_t)(line.data - r->file.data));
        if (span_skip(&events, "events:"))
            event = span_word(&events);
        if (span_contains(line, ": ") && !span_starts(line, "summary:") &&
            !header_take_caveat(line, r->caveats))
            buf_printf(&r->graph.headers, "%.*s\n", (int)line.size, line.data);
    }
    if (wanted && event_find(event, span_of(wanted), true, &match) == SPAN_NONE)
        return diag_error(r->place, "no event '%s'; this file holds only %.*s", wanted,
                          SPAN_SHOW(event));
    buf_set(&r->graph.event, event);
    r->graph.unit = event_unit(buf_span(&r->graph.event));
    return true;
}

static bool read_file(struct webgrind_reader *r, const char *event)
{
    struct cursor head = {r->file};
    r->version = cursor_le(&head, 4);
    uint64_t headers_at = cursor_le(&head, 4), count = r->count = cursor_le(&head, 4);
    if (r->version != 5 && r->version != 7)
        return diag_error(
            r->place,
            "cannot read this webgrind file: its version, %" PRIu64
            " at offset 0, is neither 5 nor 7; use the original callgrind file instead",
            r->version);
    if (head.overrun || headers_at > r->file.size)
        return damaged(r, "it is cut off before its headers", r->file.size);
    if (count == 0 || head.at + 4 * count > headers_at)
        return damaged(r, "the number of functions is wrong", 8);

    struct cursor functions = {span_head(r->file, headers_at), head.at + 4 * count};
    while (r->records.count < count) {
        if (cursor_le(&head, 4) != functions.at)
            return damaged(r, "a function's offset is wrong", head.at - 4);
        if (!read_function(r, &functions))
            return false;
    }
    if (functions.at != headers_at)
        return damaged(r, "the headers do not follow the functions", functions.at);
    for (uint32_t i = 0; i < count; i++)
        add_calls(r, i);
    // Xdebug gives a built-in function the line of its call, in this file.
    r->graph.sourceless = intern_add(&r->graph.names, span_of("php:internal"));
    return read_headers(r, headers_at, event);
}

// The file states what a call graph would only bound: the inclusive costs of recursive functions.
static bool summarize(const struct webgrind_reader *r, struct summary *summary)
{
    struct graph_stated *stated = mem_alloc(r->graph.functions.count, sizeof *stated);
    for (size_t i = 0; i < r->records.count; i++) {
        stated[r->graph.nodes.at[i].function].inclusive += r->records.at[i].inclusive;
        stated[r->graph.nodes.at[i].function].calls += r->records.at[i].calls;
    }
    bool ok = summarize_graph(summary, &r->graph, stated, r->place);
    free(stated);
    return ok;
}

static bool has_version(struct span head)
{
    struct cursor cursor = {head};
    uint64_t version = cursor_le(&cursor, 4);
    return !cursor.overrun && version >= 1 && version <= 9;
}

static bool read_graph(struct input *in, struct reading *reading)
{
    const struct read_options *options = reading->options;
    if (!has_version(input_peek(in, 4)))
        return input_reject(in);
    struct webgrind_reader reader = {call_graph_make(), in->place, &reading->tree->caveats};
    bool ok = input_rest(in, &reader.file) && read_file(&reader, options->event);
    if (ok) {
        struct unfolding *unfolding = reading->state;
        unfolding->tree = reading->tree;
        unfolding->options = format_unfold_options(options);
        format_prepare_graph(reading, &reader.graph);
        ok = reading->summary ? summarize(&reader, reading->summary)
                              : unfold_graph(unfolding, &reader.graph, in->place);
    }
    call_graph_free(&reader.graph);
    free(reader.records.at);
    return ok;
}

static bool finish(struct reading *reading)
{
    return unfold_finish(reading->state);
}

static void free_state(void *unfolding)
{
    unfold_free(unfolding);
}

const struct format webgrind_format = {
    .name = "webgrind",
    .description = "webgrind's preprocessed file",
    .advice = "cg2webgrind writes one",
    .probe = has_version,
    .probe_is_weak = true,
    .has_graphs = true,
    .state_size = sizeof(struct unfolding),
    .read = read_graph,
    .finish = finish,
    .free = free_state,
};
