#include "summary/difference.h"

// `before` has the totals that the summaries had in their own units.
static void add_functions(struct difference *difference, const uint64_t before[2])
{
    struct intern names = {0};
    for (int side = DIFFERENCE_OLD; side <= DIFFERENCE_NEW; side++) {
        const struct summary *summary = &difference->summaries[side];
        difference->totals[side] =
            difference->summaries[difference->options.scaled ? DIFFERENCE_OLD : side].event.total;
        struct scaler scaler = scaler_make(difference->totals[side], before[side]);
        for (size_t i = 0; i < summary->functions.count; i++) {
            const struct summary_function *function = &summary->functions.at[i];
            struct span name = summary_identity(summary, i).name;
            uint32_t id = intern_add(&names, name);
            if (id == difference->functions.count)
                VEC_PUSH(difference->functions, (struct difference_function){name});
            difference->functions.at[id].self[side] =
                (uint64_t)scaler_once(&scaler, function->self);
            difference->functions.at[id].inclusive[side] =
                (uint64_t)scaler_once(&scaler, function->inclusive);
        }
    }
    intern_free(&names);
}

// The larger change comes first, and of two as large, the growth.
static int compare_changes(const uint64_t a[2], const uint64_t b[2])
{
    int order = compare_numbers(difference_change(b), difference_change(a));
    return order ? order : compare_numbers(difference_growth(b), difference_growth(a));
}

static int compare_by_self(const void *left, const void *right)
{
    const struct difference_function *a = left, *b = right;
    int order = compare_changes(a->self, b->self);
    if (!order)
        order = compare_changes(a->inclusive, b->inclusive);
    if (!order)
        order = compare_numbers(b->self[DIFFERENCE_NEW], a->self[DIFFERENCE_NEW]);
    return order ? order : span_compare(a->name, b->name);
}

static int compare_by_inclusive(const void *left, const void *right)
{
    const struct difference_function *a = left, *b = right;
    int order = compare_changes(a->inclusive, b->inclusive);
    return order ? order : compare_by_self(a, b);
}

bool difference_make(struct difference *difference, const char *const names[2])
{
    struct event *events[2];
    uint64_t totals[2];
    for (int side = DIFFERENCE_OLD; side <= DIFFERENCE_NEW; side++) {
        events[side] = &difference->summaries[side].event;
        if ((totals[side] = events[side]->total) == 0)
            return diag_error((struct place){names[side]},
                              "every cost is zero, so there is nothing to compare");
        caveats_merge(&difference->caveats, &difference->summaries[side].caveats);
    }
    struct unit old_unit = events[DIFFERENCE_OLD]->unit;
    if (!event_match(events, names))
        return false;
    difference->old_weight = event_factor(events[DIFFERENCE_OLD], old_unit);
    add_functions(difference, totals);
    mem_sort(difference->functions.at, difference->functions.count,
             sizeof *difference->functions.at,
             difference->options.by_inclusive ? compare_by_inclusive : compare_by_self);
    return true;
}

void difference_drop_under(struct difference *difference, uint64_t least)
{
    size_t kept = 0;
    for (size_t i = 0; i < difference->functions.count; i++) {
        struct difference_function function = difference->functions.at[i];
        if (MAX(difference_change(function.self), difference_change(function.inclusive)) >= least)
            difference->functions.at[kept++] = function;
    }
    difference->functions.count = kept;
}

void difference_free(struct difference *difference)
{
    free(difference->functions.at);
    summary_free(&difference->summaries[DIFFERENCE_OLD]);
    summary_free(&difference->summaries[DIFFERENCE_NEW]);
}

void difference_add_percent(struct buf *out, const uint64_t costs[2])
{
    if (costs[DIFFERENCE_OLD] == costs[DIFFERENCE_NEW])
        buf_add_string(out, "0%");
    else if (costs[DIFFERENCE_OLD] == 0 || costs[DIFFERENCE_NEW] == 0)
        buf_add_string(out, costs[DIFFERENCE_OLD] ? "gone" : "new");
    else
        buf_printf(out, "%c%.2f%%", difference_growth(costs) ? '+' : '-',
                   100 * (double)difference_change(costs) / (double)costs[DIFFERENCE_OLD]);
}
