//     {"event":"Ir","unit":"Ir","caveats":[],"old":200,"new":230,"verdict":"fail","limits":[
//     {"limit":"10%:tax","held":false,"over":[{"name":"tax",...}]}],"functions":[
//     {"name":"tax","label":"tax","file":"shop.c","object":"","self":{"old":100,"new":130},...}]}
#include "view/difference_json.h"

#include "view/listing.h"
#include "view/verdict.h"

static json_t *json_cost(const struct difference *difference, struct difference_cost cost)
{
    unsigned decimals = difference_event(difference)->decimals;
    return json_pack("{so so so*}", "old", json_from_decimal(cost.in[DIFFERENCE_OLD], decimals),
                     "new", json_from_decimal(cost.in[DIFFERENCE_NEW], decimals), "uncertain",
                     cost.is_uncertain ? json_true() : NULL);
}

static json_t *json_function(const struct difference *difference,
                             const struct difference_function *function)
{
    struct function identity = difference_identity(difference, function);
    return json_pack("{so so so so so so}", "name", json_from_span(identity.name), "label",
                     json_from_span(function->label), "file", json_from_span(identity.file),
                     "object", json_from_span(identity.object), "self",
                     json_cost(difference, function->self), "inclusive",
                     json_cost(difference, function->inclusive));
}

static json_t *json_row(const void *context, size_t index)
{
    const struct difference *difference = context;
    return json_function(difference, &difference->functions.at[index]);
}

static json_t *json_limits(const struct difference *difference, const struct gate *gate)
{
    json_t *limits = json_array();
    for (size_t i = 0; i < gate->limits.count; i++) {
        const struct gate_limit *limit = &gate->limits.at[i];
        json_t *over = json_array();
        for (size_t at = 0; limit->pattern && at < limit->breaches.count; at++)
            json_array_append_new(over,
                                  json_function(difference, &limit->breaches.at[at].function));
        json_array_append_new(limits,
                              json_pack("{so sb so}", "limit", json_from_span(span_of(limit->text)),
                                        "held", limit->breaches.count == 0, "over", over));
    }
    return limits;
}

bool difference_write_json(const struct difference *difference, const struct gate *gate,
                           const struct report_options *options, struct output *out)
{
    const uint64_t *totals = difference->total.in;
    const struct event *event = difference_event(difference);
    if (!json_check_total(MAX(totals[DIFFERENCE_OLD], totals[DIFFERENCE_NEW]), event->decimals))
        return false;
    json_setup();
    json_t *head = listing_head(event, &difference->caveats);
    json_object_update_new(head, json_cost(difference, difference->total));
    json_object_set_new(head, "verdict", json_pack("s?", verdict_word(gate)));
    json_object_set_new(head, "limits", json_limits(difference, gate));
    listing_write(head, report_shown(options, difference->functions.count), json_row, difference,
                  out);
    return true;
}
