//     {"event":"Ir","unit":"Ir","caveats":[],"total":9,"headers":{"cmd":"./shop"},"functions":[
//     {"name":"tax","file":"shop.c","object":"./shop","self":5,"inclusive":5,"calls":1,
//      "callers":[{"name":"main","line":2,"calls":1,"cost":5,"inclusive":5}],"callees":[]}]}
#include "view/report_json.h"

#include "view/listing.h"

static json_t *json_cost(const struct summary *summary, uint64_t cost)
{
    return json_from_decimal(cost, summary->event.decimals);
}

// NULL, which json_pack leaves out, if calls are not counted.
static json_t *json_calls(const struct summary *summary, uint64_t calls)
{
    return summary->lacks_calls ? NULL : json_from_decimal(calls, 0);
}

static json_t *json_links(const struct report *report, uint32_t function, bool callers)
{
    size_t count;
    struct report_link *links = report_links(report, function, callers, &count);
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        const struct summary_link *link = links[i].link;
        json_array_append_new(
            array,
            json_pack("{so so so* so so}", "name",
                      json_from_span(summary_identity(report->summary, links[i].function).name),
                      "line", json_integer(link->line), "calls",
                      json_calls(report->summary, link->count), "cost",
                      json_cost(report->summary, link->cost), "inclusive",
                      json_cost(report->summary, link->inclusive)));
    }
    free(links);
    return array;
}

static json_t *json_function(const void *context, size_t index)
{
    const struct report *report = context;
    uint32_t id = report->functions.at[index];
    const struct summary *summary = report->summary;
    const struct summary_function *function = &summary->functions.at[id];
    struct function identity = summary_identity(summary, id);
    return json_pack(
        "{so so so so* so so so* so so}", "name", json_from_span(identity.name), "file",
        json_from_span(identity.file), "object", json_from_span(identity.object), "line",
        summary->options.by_line ? json_integer(identity.line) : NULL, "self",
        json_cost(summary, function->self), "inclusive", json_cost(summary, function->inclusive),
        "calls", json_calls(summary, function->calls), "callers", json_links(report, id, true),
        "callees", json_links(report, id, false));
}

// A key that comes with several values gets them on several lines.
static json_t *json_headers(const struct summary *summary)
{
    struct intern keys = {0};
    struct buf *values = mem_alloc(intern_count(&summary->headers), sizeof *values);
    for (uint32_t i = 0; i < intern_count(&summary->headers); i++) {
        struct span line = intern_get(&summary->headers, i);
        struct buf *value = &values[intern_add(&keys, span_split(&line, ':'))];
        buf_add_string(value, value->size ? "\n" : "");
        buf_add(value, span_trim(line));
    }
    json_t *object = json_object();
    for (uint32_t i = 0; i < intern_count(&keys); i++) {
        json_t *key = json_from_span(intern_get(&keys, i));
        json_object_set_new(object, json_string_value(key), json_from_span(buf_span(&values[i])));
        json_decref(key);
        buf_free(&values[i]);
    }
    free(values);
    intern_free(&keys);
    return object;
}

bool report_write_json(const struct report *report, struct output *out)
{
    const struct summary *summary = report->summary;
    if (!json_check_total(summary->event.total, summary->event.decimals))
        return false;
    json_setup();
    json_t *head = listing_head(&summary->event, &summary->caveats);
    struct command_end end = summary->caveats.end;
    if (end.kind != COMMAND_UNKNOWN)
        json_object_set_new(head, end.kind == COMMAND_EXITED ? "exit_status" : "exit_signal",
                            json_from_decimal(end.number, 0));
    if (summary->caveats.failed_children)
        json_object_set_new(head, "failed_children",
                            json_from_decimal(summary->caveats.failed_children, 0));
    json_object_set_new(head, "total", json_cost(summary, summary->event.total));
    json_object_set_new(head, "headers", json_headers(summary));
    listing_write(head, report->functions.count, json_function, report, out);
    return true;
}
