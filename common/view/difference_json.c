//     {"event":"Ir","unit":"Ir","caveats":[],"old":200,"new":230,"functions":[
//     {"name":"tax","self":{"old":100,"new":130},"inclusive":{"old":100,"new":130}}]}
#include "view/difference_json.h"

#include "view/listing.h"

static json_t *json_pair(const uint64_t costs[2], unsigned decimals)
{
    return json_pack("{so so}", "old", json_from_decimal(costs[DIFFERENCE_OLD], decimals), "new",
                     json_from_decimal(costs[DIFFERENCE_NEW], decimals));
}

static json_t *json_function(const void *context, size_t index)
{
    const struct difference *difference = context;
    const struct difference_function *function = &difference->functions.at[index];
    unsigned decimals = difference_event(difference)->decimals;
    return json_pack("{so so so}", "name", json_from_span(function->name), "self",
                     json_pair(function->self, decimals), "inclusive",
                     json_pair(function->inclusive, decimals));
}

bool difference_write_json(const struct difference *difference,
                           const struct report_options *options, struct output *out)
{
    const uint64_t *totals = difference->totals;
    const struct event *event = difference_event(difference);
    if (!json_check_total(MAX(totals[DIFFERENCE_OLD], totals[DIFFERENCE_NEW]), event->decimals))
        return false;
    json_setup();
    json_t *head = listing_head(event, &difference->caveats);
    json_object_set_new(head, "old", json_from_decimal(totals[DIFFERENCE_OLD], event->decimals));
    json_object_set_new(head, "new", json_from_decimal(totals[DIFFERENCE_NEW], event->decimals));
    listing_write(head, report_shown(options, difference->functions.count), json_function,
                  difference, out);
    return true;
}
