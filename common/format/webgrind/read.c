#include "format/webgrind/read.h"

#include <inttypes.h>

#include "base/io/binary.h"
#include "format/callgrind/event.h"

// Four numbers: the other function, the line, the calls and the cost.
enum { LINK_SIZE = 16 };

struct webgrind_record {
    uint32_t id;           // in the summary
    struct cursor callers; // the callees say the same again
};

struct webgrind_reader {
    struct summary *summary;
    struct place place;
    struct span file;
    uint64_t version, count, total;
    VEC(struct webgrind_record) records;
};

static bool damaged(const struct webgrind_reader *r, const char *what, size_t offset)
{
    return diag_error(r->place,
                      "damaged webgrind file: %s, at offset %zu; make it again from the "
                      "callgrind file",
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
            return damaged(r, "a link names no function", links_at + links.at - 4);

    struct graph_function identity = {intern_add(&r->summary->names, span_of("")), .line = line};
    identity.file = intern_add(&r->summary->names, file);
    identity.name = intern_add(&r->summary->names, name);
    uint32_t id = summary_function(r->summary, identity);
    struct summary_function *function = &r->summary->functions.at[id];
    function->self += self;
    function->inclusive = add_saturating(function->inclusive, inclusive);
    function->calls = add_saturating(function->calls, calls);
    r->total += self;
    VEC_PUSH(r->records,
             (struct webgrind_record){id, {span_head(links.bytes, callers * LINK_SIZE)}});
    return true;
}

static void add_links(const struct webgrind_reader *r, struct webgrind_record record)
{
    while (record.callers.at < record.callers.bytes.size) {
        struct graph_call link = {r->records.at[cursor_le(&record.callers, 4)].id, record.id};
        link.line = (uint32_t)cursor_le(&record.callers, 4);
        link.count = cursor_le(&record.callers, 4);
        link.cost = cursor_le(&record.callers, 4);
        summary_add_link(r->summary, link);
    }
}

static bool read_headers(const struct webgrind_reader *r, size_t offset, const char *wanted)
{
    // The oldest files have no events line; they came from Xdebug 2.
    struct span event = span_of("Time"), lines = span_from(r->file, offset), match;
    if (lines.size && !span_ends(lines, "\n"))
        return damaged(r, "the headers are cut off", r->file.size);
    while (lines.size) {
        struct span line = span_trim(input_strip_line(span_split(&lines, '\n'))), events = line;
        if (span_skip(&events, "events:"))
            event = span_word(&events);
        if (span_contains(line, ": ") && !span_starts(line, "summary:"))
            summary_add_headers(r->summary, line);
    }
    if (wanted && event_find(event, span_of(wanted), true, &match) == SPAN_NONE)
        return diag_error(r->place, "no event '%s'; this file holds only %.*s", wanted,
                          SPAN_SHOW(event));
    return summary_add_run(r->summary, event, event_unit(event), r->total, r->place);
}

static bool read_file(struct webgrind_reader *r, const char *event)
{
    struct cursor head = {r->file};
    r->version = cursor_le(&head, 4);
    uint64_t headers_at = cursor_le(&head, 4), count = r->count = cursor_le(&head, 4);
    if (r->version != 5 && r->version != 7)
        return diag_error(r->place,
                          "webgrind's format %" PRIu64 ", at offset 0, is neither 5 nor 7; "
                          "use the callgrind file",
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
    for (size_t i = 0; i < count; i++)
        add_links(r, r->records.at[i]);
    return read_headers(r, headers_at, event);
}

bool webgrind_read(struct input *in, const char *event, struct summary *summary)
{
    struct webgrind_reader reader = {summary, in->place};
    bool ok = input_rest(in, &reader.file) && read_file(&reader, event);
    free(reader.records.at);
    return ok;
}
