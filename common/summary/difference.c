#include "summary/difference.h"

#include "stacks/transform/shape.h"
#include "summary/from_stacks.h"
#include "summary/namesakes.h"

// The variance that sampling gives to each unit of a cost, over both sides.
struct sampling_error {
    double self, inclusive;
};

// `total` is that of the difference. A sample whose grain is not known could explain anything.
static void add_sampling_error(struct sampling_error *error, const struct caveats *caveats,
                               double whole_units, uint64_t total)
{
    if (!caveats->has[CAVEAT_SAMPLED])
        return;
    double grain = (double)total * (caveats->grain ? (double)caveats->grain / whole_units : 1);
    error->inclusive += grain;
    error->self += caveats->moves_self ? grain : 0;
}

static bool is_within(struct difference_cost cost, double error)
{
    double deviation = (double)difference_change(cost) / SAMPLING_DEVIATIONS;
    return deviation > 0 && deviation * deviation <= error * (double)MAX(cost.in[0], cost.in[1]);
}

// A certain change in self cost vouches for an equal one in inclusive cost, and for "new" or
// "gone".
static void mark_uncertain(struct difference_function *function, struct sampling_error error)
{
    function->self.is_uncertain = is_within(function->self, error.self);
    uint64_t own = difference_change(function->self);
    bool is_vouched = own && (own == difference_change(function->inclusive) ||
                              function->is_in[DIFFERENCE_OLD] != function->is_in[DIFFERENCE_NEW]);
    function->inclusive.is_uncertain =
        !is_vouched && is_within(function->inclusive, error.inclusive);
}

static void add_functions(struct difference *difference)
{
    size_t count = difference->matching.matches.count;
    struct namesake *namesakes = mem_alloc(count, sizeof *namesakes);
    for (size_t i = 0; i < count; i++)
        namesakes[i] = namesake_of(difference->matching.matches.at[i].function);
    namesakes_shorten(namesakes, count);
    struct buf label = {0};
    for (uint32_t i = 0; i < count; i++) {
        struct difference_function function = {namesakes[i].name, i};
        if (!namesakes[i].is_alone && namesakes[i].path.size) {
            buf_set(&label, function.label);
            buf_add_string(&label, " (");
            buf_add(&label, namesakes[i].path);
            buf_add_char(&label, ')');
            function.label = arena_copy(&difference->labels, buf_span(&label));
        }
        VEC_PUSH(difference->functions, function);
    }
    buf_free(&label);
    free(namesakes);
}

// `before` is the total that the summary had in its own unit.
static void add_costs(struct difference *difference, int side, uint64_t before)
{
    const struct summary *summary = &difference->summaries[side];
    for (size_t i = 0; i < summary->functions.count; i++) {
        struct summary_function part = summary->functions.at[i];
        uint32_t match = difference->matching.of_function[side][i];
        struct difference_function *function = &difference->functions.at[match];
        part.inclusive -= difference->matching.matches.at[match].is_family ? part.nested : 0;
        function->is_in[side] = true;
        function->self.in[side] += part.self;
        function->inclusive.in[side] =
            MIN(add_saturating(function->inclusive.in[side], part.inclusive), before);
    }
    struct scaler scaler = scaler_make(difference->total.in[side], MAX(before, 1));
    for (size_t i = 0; i < difference->functions.count; i++) {
        struct difference_function *function = &difference->functions.at[i];
        function->self.in[side] = (uint64_t)scaler_once(&scaler, function->self.in[side]);
        function->inclusive.in[side] = (uint64_t)scaler_once(&scaler, function->inclusive.in[side]);
    }
}

// The larger change comes first, and of two as large, the growth.
static int compare_changes(struct difference_cost a, struct difference_cost b)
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
        order = compare_numbers(b->self.in[DIFFERENCE_NEW], a->self.in[DIFFERENCE_NEW]);
    if (!order)
        order = span_compare(a->label, b->label);
    return order ? order : compare_numbers(a->match, b->match);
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
    double whole_units[2];
    for (int side = DIFFERENCE_OLD; side <= DIFFERENCE_NEW; side++) {
        events[side] = &difference->summaries[side].event;
        totals[side] = events[side]->total;
        if (totals[side] == 0 && (difference->options.scaled || !event_is_of_heap(events[side])))
            return diag_error((struct place){names[side]},
                              "every cost is zero, so there is nothing to compare");
        whole_units[side] = (double)totals[side] / (double)power_of_ten(events[side]->decimals);
        caveats_merge(&difference->caveats, &difference->summaries[side].caveats);
    }
    struct unit old_unit = events[DIFFERENCE_OLD]->unit;
    if (!event_match(events, names))
        return false;
    difference->old_weight = event_factor(events[DIFFERENCE_OLD], old_unit);
    difference->matching = matching_make(difference->summaries);
    add_functions(difference);
    struct sampling_error error = {0};
    for (int side = DIFFERENCE_OLD; side <= DIFFERENCE_NEW; side++) {
        uint64_t total = events[difference->options.scaled ? DIFFERENCE_OLD : side]->total;
        difference->total.in[side] = total;
        add_costs(difference, side, totals[side]);
        add_sampling_error(&error, &difference->summaries[side].caveats, whole_units[side], total);
    }
    for (size_t i = 0; i < difference->functions.count; i++)
        mark_uncertain(&difference->functions.at[i], error);
    mem_sort(difference->functions.at, difference->functions.count,
             sizeof *difference->functions.at,
             difference->options.by_inclusive ? compare_by_inclusive : compare_by_self);
    return true;
}

struct stack_labelling {
    struct summary *summary;
    size_t summed;           // of its functions; any others are of frames that no stack has
    const uint32_t *matches; // by function
    struct span *labels;     // by match
};

static uint32_t label_frame(void *context, struct frames *frames, uint32_t id)
{
    const struct stack_labelling *l = context;
    uint32_t function = summary_function(l->summary, summarize_frame(frames, id));
    return function < l->summed ? frames_add_name(frames, l->labels[l->matches[function]]) : id;
}

static void label_stacks(struct difference *difference, struct stack_tree *const trees[2])
{
    struct span *labels = mem_alloc(difference->functions.count, sizeof *labels);
    for (size_t i = 0; i < difference->functions.count; i++)
        labels[difference->functions.at[i].match] = difference->functions.at[i].label;
    for (int side = DIFFERENCE_OLD; side <= DIFFERENCE_NEW; side++) {
        struct summary *summary = &difference->summaries[side];
        struct stack_labelling l = {summary, summary->functions.count,
                                    difference->matching.of_function[side], labels};
        stack_shape_replace(trees[side], label_frame, &l);
    }
    free(labels);
}

bool difference_merge_stacks(struct difference *difference, struct stack_tree *const trees[2])
{
    label_stacks(difference, trees);
    struct stack_tree *old = trees[DIFFERENCE_OLD], *both = trees[DIFFERENCE_NEW];
    struct event *after = both->events.at;
    // difference_make has given the same warnings.
    diag_mute(true);
    bool match =
        event_match((struct event *[]){old->events.at, after}, (const char *[]){"OLD", "NEW"});
    diag_mute(false);
    if (!match)
        return false;
    struct scaler scaler = difference_scaler(difference);
    after->total = (uint64_t)scaler_once(&scaler, after->total);
    both->caveats.grain = (uint64_t)scaler_once(&scaler, both->caveats.grain) +
                          (both->caveats.grain && difference->options.scaled);
    for (size_t node = 0; node < after->values.count; node++)
        after->values.at[node] = scaler_next(&scaler, after->values.at[node]);
    uint32_t *images = stack_tree_include(both, old);
    VEC_PUSH(both->events, event_copy_empty(old->events.at));
    for (size_t node = 1; node < old->nodes.count; node++)
        *event_slot(&both->events.at[1], images[node]) += stack_tree_self(old, node);
    both->events.at[1].total = stack_tree_total(old);
    free(images);
    both->is_differential = true;
    caveats_merge(&both->caveats, &old->caveats);
    return true;
}

void difference_drop_under(struct difference *difference, uint64_t least)
{
    size_t kept = 0;
    for (size_t i = 0; i < difference->functions.count; i++) {
        struct difference_function function = difference->functions.at[i];
        uint64_t change =
            MAX(difference_change(function.self), difference_change(function.inclusive));
        if (change == 0 && (function.self.is_uncertain || function.inclusive.is_uncertain))
            difference->uncertain++;
        else if (change >= least)
            difference->functions.at[kept++] = function;
    }
    difference->functions.count = kept;
}

void difference_free(struct difference *difference)
{
    free(difference->functions.at);
    matching_free(&difference->matching);
    arena_free(&difference->labels);
    summary_free(&difference->summaries[DIFFERENCE_OLD]);
    summary_free(&difference->summaries[DIFFERENCE_NEW]);
}
