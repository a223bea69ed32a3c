#include "summary/summary.h"

#include "names/syntax.h"

void summary_free(struct summary *summary)
{
    functions_free(&summary->identities);
    free(summary->functions.at);
    free(summary->links.at);
    free(summary->run_totals.at);
    event_free(&summary->event);
    intern_free(&summary->headers);
    idmap_free(&summary->link_ids);
    intern_free(&summary->families);
    free(summary->running.at);
    buf_free(&summary->scratch);
}

// Its name holds until the next call.
static struct function make_stable(struct summary *summary, struct function function)
{
    summary->scratch.size = 0;
    struct span path = name_stabilize(&summary->name_rules, function.name, &summary->scratch);
    struct function stable = {buf_span(&summary->scratch), path};
    if (name_is_known_path(function.file))
        stable.file = function.file;
    else if (!path.size && name_is_known_path(function.object))
        stable.object = function.object;
    return stable;
}

static uint32_t find_family(struct summary *summary, uint32_t id)
{
    summary->scratch.size = 0;
    name_drop_ordinals(&summary->name_rules, summary_identity(summary, id).name, &summary->scratch);
    uint32_t family = intern_add(&summary->families, buf_span(&summary->scratch));
    if (family == summary->running.count)
        VEC_PUSH(summary->running, 0);
    return family;
}

uint32_t summary_function(struct summary *summary, struct function function)
{
    bool is_stable = summary->options.by_stable_name;
    uint32_t id =
        functions_add(&summary->identities, is_stable ? make_stable(summary, function) : function);
    if (id == summary->functions.count)
        VEC_PUSH(summary->functions,
                 (struct summary_function){.family = is_stable ? find_family(summary, id) : 0});
    return id;
}

static struct idmap_key key_of(struct summary_link link)
{
    return (struct idmap_key){link.callee, link.caller, link.line};
}

void summary_prefetch_link(const struct summary *summary, struct summary_link link)
{
    idmap_prefetch(&summary->link_ids, key_of(link));
}

uint32_t summary_add_link(struct summary *summary, struct summary_link link)
{
    if (summary->options.without_links)
        return NO_ID;
    uint32_t id = idmap_add(&summary->link_ids, key_of(link), summary->links.count);
    if (id == summary->links.count) {
        VEC_PUSH(summary->links, link);
    } else {
        struct summary_link *sum = &summary->links.at[id];
        sum->count = add_saturating(sum->count, link.count);
        sum->inclusive = add_saturating(sum->inclusive, link.inclusive);
        sum->cost = add_saturating(sum->cost, link.cost);
    }
    return id;
}

static void multiply_costs(struct summary *summary, uint64_t factor)
{
    for (size_t i = 0; i < summary->functions.count; i++) {
        struct summary_function *function = &summary->functions.at[i];
        function->self *= factor;
        function->inclusive = multiply_saturating(function->inclusive, factor);
        function->nested = multiply_saturating(function->nested, factor);
    }
    for (size_t i = 0; i < summary->links.count; i++) {
        struct summary_link *link = &summary->links.at[i];
        link->inclusive = multiply_saturating(link->inclusive, factor);
        link->cost = multiply_saturating(link->cost, factor);
    }
    for (size_t i = 0; i < summary->run_totals.count; i++)
        summary->run_totals.at[i] *= factor;
}

bool summary_add_run(struct summary *summary, struct event *event, struct place place)
{
    uint64_t before = summary->event.total;
    if (summary->run_totals.count == 0)
        event_set_unit(&summary->event, event->unit);
    if (!event_match((struct event *[]){&summary->event, event},
                     (const char *[]){"the earlier input", place.file ? place.file : "the rest"}))
        return false;
    // Only the last run can have decimals, so the costs so far are never divided.
    if (summary->event.total != before)
        multiply_costs(summary, summary->event.total / before);
    VEC_PUSH(summary->run_totals, event->total);
    return add_checked(&summary->event.total, event->total) || diag_error(place, SUM_TOO_LARGE);
}

bool summary_add_whole_run(struct summary *summary, struct span name, struct unit unit,
                           uint64_t total, struct place place, uint64_t *factor)
{
    struct event event = {.total = total};
    bool ok = event_use(&event, name, unit, place) && summary_add_run(summary, &event, place);
    *factor = event_factor(&event, unit);
    event_free(&event);
    return ok;
}

void summary_add_headers(struct summary *summary, struct span lines)
{
    while (lines.size)
        intern_add(&summary->headers, span_split(&lines, '\n'));
}

bool summary_finish(struct summary *summary)
{
    if (summary->functions.count == 0 && !summary->options.allows_zero &&
        !event_is_of_heap(&summary->event))
        return diag_error(NOWHERE, "none of the files holds a cost");
    for (size_t i = 0; i < summary->functions.count; i++) {
        struct summary_function *function = &summary->functions.at[i];
        function->inclusive = MAX(MIN(function->inclusive, summary->event.total), function->self);
        function->nested = MIN(function->nested, function->inclusive);
    }
    // Nested calls count the same cost once for each level.
    for (size_t i = 0; i < summary->links.count; i++) {
        struct summary_link *link = &summary->links.at[i];
        const struct summary_function *callee = &summary->functions.at[link->callee];
        link->cost = MIN(link->cost, callee->recursive ? callee->inclusive : summary->event.total);
        link->inclusive = MIN(link->inclusive, link->cost);
    }
    return true;
}

struct summary_links summary_links_make(const struct summary *summary)
{
    size_t count = summary->functions.count;
    return (struct summary_links){GROUPS_BY(summary->links, struct summary_link, callee, count),
                                  GROUPS_BY(summary->links, struct summary_link, caller, count)};
}

void summary_links_free(struct summary_links *links)
{
    groups_free(&links->callers);
    groups_free(&links->callees);
}
