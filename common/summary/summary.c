#include "summary/summary.h"

void summary_free(struct summary *summary)
{
    intern_free(&summary->proxies);
    intern_free(&summary->names);
    free(summary->functions.at);
    free(summary->links.at);
    free(summary->run_totals.at);
    buf_free(&summary->event);
    intern_free(&summary->headers);
    idmap_free(&summary->function_ids);
    idmap_free(&summary->link_ids);
}

uint32_t summary_function(struct summary *summary, struct graph_function function)
{
    struct idmap_key key = {function.name, function.object, function.file};
    uint32_t id = idmap_add(&summary->function_ids, key, summary->functions.count);
    if (id == summary->functions.count)
        VEC_PUSH(summary->functions,
                 (struct summary_function){function.file, function.name, function.line});
    return id;
}

uint32_t summary_add_link(struct summary *summary, struct graph_call link)
{
    if (summary->without_links)
        return NO_ID;
    uint32_t id = idmap_add(&summary->link_ids, graph_call_key(link), summary->links.count);
    if (id == summary->links.count)
        VEC_PUSH(summary->links, link);
    else
        graph_call_merge(&summary->links.at[id], link);
    return id;
}

bool summary_add_run(struct summary *summary, struct span event, struct unit unit, uint64_t total,
                     struct place place)
{
    if (summary->run_totals.count && !span_equal(event, buf_span(&summary->event)))
        return diag_error(place, "this counts %.*s, which does not add up with the %s before it",
                          SPAN_SHOW(event), buf_string(&summary->event));
    if (!add_checked(&summary->total, total))
        return diag_error(place, SUM_TOO_LARGE);
    buf_set(&summary->event, event);
    summary->nanoseconds = unit.nanoseconds;
    VEC_PUSH(summary->run_totals, total);
    return true;
}

void summary_add_headers(struct summary *summary, struct span lines)
{
    while (lines.size)
        intern_add(&summary->headers, span_split(&lines, '\n'));
}

bool summary_finish(struct summary *summary)
{
    if (summary->functions.count == 0)
        return diag_error(NOWHERE, "none of the files holds a cost");
    for (size_t i = 0; i < summary->functions.count; i++) {
        struct summary_function *function = &summary->functions.at[i];
        function->inclusive = MAX(MIN(function->inclusive, summary->total), function->self);
    }
    // Nested calls count the same cost once for each level.
    for (size_t i = 0; i < summary->links.count; i++) {
        struct graph_call *link = &summary->links.at[i];
        const struct summary_function *callee = &summary->functions.at[link->callee];
        link->cost = MIN(link->cost, callee->recursive ? callee->inclusive : summary->total);
    }
    return true;
}

struct summary_links summary_links_make(const struct summary *summary)
{
    size_t count = summary->functions.count;
    return (struct summary_links){GROUPS_BY(summary->links, struct graph_call, callee, count),
                                  GROUPS_BY(summary->links, struct graph_call, caller, count)};
}

void summary_links_free(struct summary_links *links)
{
    groups_free(&links->callers);
    groups_free(&links->callees);
}
