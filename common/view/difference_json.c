//     {"event":"Ir","old":200,"new":230,"functions":[
//     {"name":"tax","self":{"old":100,"new":130},"inclusive":{"old":100,"new":130}}]}
#include "view/difference_json.h"

#include "base/json.h"

static json_t *json_pair(const uint64_t costs[2], unsigned decimals)
{
    return json_pack("{so so}", "old", json_from_decimal(costs[DIFFERENCE_OLD], decimals), "new",
                     json_from_decimal(costs[DIFFERENCE_NEW], decimals));
}

bool difference_write_json(const struct difference *difference,
                           const struct report_options *options, struct output *out)
{
    const uint64_t *totals = difference->totals;
    unsigned decimals = difference->summaries[DIFFERENCE_OLD].decimals;
    if (!json_check_total(MAX(totals[DIFFERENCE_OLD], totals[DIFFERENCE_NEW]), decimals))
        return false;
    json_setup();
    buf_add_string(&out->buf, "{\"event\":");
    json_write_for_people(json_from_span(buf_span(&difference->summaries[DIFFERENCE_OLD].event)),
                          out);
    buf_add_string(&out->buf, ",\"old\":");
    json_write_for_people(json_from_decimal(totals[DIFFERENCE_OLD], decimals), out);
    buf_add_string(&out->buf, ",\"new\":");
    json_write_for_people(json_from_decimal(totals[DIFFERENCE_NEW], decimals), out);
    buf_add_string(&out->buf, ",\"functions\":[");
    size_t shown = report_shown(options, difference->functions.count);
    for (size_t i = 0; i < shown; i++) {
        const struct difference_function *function = &difference->functions.at[i];
        buf_add_string(&out->buf, i ? ",\n" : "\n");
        json_write_for_people(json_pack("{so so so}", "name", json_from_span(function->name),
                                        "self", json_pair(function->self, decimals), "inclusive",
                                        json_pair(function->inclusive, decimals)),
                              out);
    }
    buf_add_string(&out->buf, "]}\n");
    return true;
}
