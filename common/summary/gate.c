#include "summary/gate.h"

#include <inttypes.h>

#include "base/text/size.h"
#include "names/pattern.h"

// Dividing 64 bits by this power of ten leaves nothing, as any higher one would.
enum { MOST_EXPONENT = 20 };

static bool is_in_suffix(char c)
{
    return !is_digit(c);
}

// False, in silence, on text that is no amount.
static bool parse_amount(struct span text, struct gate_amount *amount)
{
    *amount = (struct gate_amount){.text = text};
    struct span suffix = span_chop_while(&text, is_in_suffix);
    if (!decimal_parse(text, &amount->number))
        return false;
    if (suffix.size == 0 || span_is(suffix, "%")) {
        amount->kind = suffix.size ? GATE_PERCENT : GATE_WEIGHT;
        return true;
    }
    uint64_t bytes = size_parse_symbol(suffix),
             factor = bytes ? bytes : unit_parse_duration(suffix);
    amount->kind = bytes ? GATE_BYTES : GATE_NANOSECONDS;
    amount->number = decimal_multiply(amount->number, factor);
    return factor > 0;
}

void gate_add_limit(struct gate *gate, const char *text, bool scaled)
{
    struct span rest = span_of(text);
    struct gate_limit limit = {text};
    bool valid = parse_amount(span_split(&rest, ':'), &limit.amount);
    limit.pattern = text[limit.amount.text.size] ? rest.data : NULL;
    if (!valid || (limit.pattern && !*limit.pattern))
        diag_exit(EXIT_USAGE,
                  "--limit takes an amount and perhaps a pattern, as in 2%%, 500, 20ms, 1MiB or "
                  "10%%:tax, not '%s'",
                  text);
    if (scaled && !limit.pattern)
        diag_exit(EXIT_USAGE,
                  "--scale makes the totals equal, so --limit %s would always hold; put the limit "
                  "on a function instead, as in %s:tax",
                  text, text);
    VEC_PUSH(gate->limits, limit);
    struct gate_limit *at = &VEC_LAST(gate->limits);
    for (; limit.pattern && at > gate->limits.at && !at[-1].pattern; at--)
        *at = at[-1];
    *at = limit;
}

void gate_set_least(struct gate *gate, const char *text)
{
    if (!parse_amount(span_of(text), &gate->least))
        diag_exit(EXIT_USAGE,
                  "--min-change takes an amount such as 1%%, 500, 20ms or 1MiB, not '%s'", text);
}

static bool check_amount(struct gate_amount amount, const struct difference *difference)
{
    struct unit unit = difference_event(difference)->unit;
    if (amount.kind == GATE_BYTES && !unit_is_bytes(unit))
        return diag_error(NOWHERE, "cannot use the amount %.*s: the costs are not in bytes; %s",
                          SPAN_SHOW(amount.text),
                          unit_is_known(unit) ? "choose another --event" : "give --unit bytes");
    if (amount.kind == GATE_NANOSECONDS && !unit.nanoseconds)
        return diag_error(NOWHERE,
                          "cannot use the amount %.*s: the profile has no time unit; give --unit",
                          SPAN_SHOW(amount.text));
    return true;
}

static wide_t divide(wide_t number, wide_t divisor, bool up)
{
    return number / divisor + (up && number % divisor);
}

// The amount as a whole cost, where a share is one of `old`. It is rounded down, or else up.
static uint64_t cost_of(struct gate_amount amount, const struct difference *difference,
                        uint64_t old, bool up)
{
    const struct event *event = difference_event(difference);
    struct decimal cost = amount.number;
    if (amount.kind == GATE_PERCENT || amount.kind == GATE_WEIGHT)
        cost = decimal_multiply(cost, amount.kind == GATE_PERCENT ? old : difference->old_weight);
    cost.exponent += amount.kind == GATE_PERCENT ? -2 : (int)event->decimals;
    wide_t units = cost.exponent < 0 ? cost.digits : decimal_in_units(cost, 0);
    units = divide(units, power_of_ten((unsigned)MIN(MAX(-cost.exponent, 0), MOST_EXPONENT)), up);
    units = divide(units, amount.kind == GATE_NANOSECONDS ? event->unit.nanoseconds : 1, up);
    return (uint64_t)MIN(units, UINT64_MAX);
}

static void check_cost(const struct gate *gate, const struct difference *difference,
                       struct gate_limit *limit, struct difference_cost cost, size_t function)
{
    uint64_t growth = difference_growth(cost),
             allowed = cost_of(limit->amount, difference, cost.in[DIFFERENCE_OLD], false);
    if (growth >= gate->least_change && growth > allowed)
        VEC_PUSH(limit->breaches,
                 (struct gate_breach){cost, growth - allowed, difference->functions.at[function],
                                      function});
}

static void check_total(const struct gate *gate, const struct difference *difference,
                        struct gate_limit *limit)
{
    const struct difference_function *functions = difference->functions.at;
    size_t worst = 0;
    for (size_t i = 1; i < difference->functions.count; i++)
        if (difference_growth(functions[i].self) > difference_growth(functions[worst].self))
            worst = i;
    check_cost(gate, difference, limit, difference->total, worst);
}

// Sets, for each function, whether the pattern picks it.
static enum pattern_fit pick_functions(const struct difference *difference, const char *pattern,
                                       bool *picked)
{
    size_t count = difference->functions.count;
    struct pattern_subject *subjects = mem_alloc(count, sizeof *subjects);
    for (size_t i = 0; i < count; i++) {
        const struct difference_function *function = &difference->functions.at[i];
        subjects[i] = (struct pattern_subject){function->label,
                                               difference_identity(difference, function).name.size};
    }
    // A dot stands for all, even where some function has that name, as in Nim and R.
    enum pattern_fit fit =
        pattern_pick(strcmp(pattern, ".") == 0 ? "^.*" : pattern, subjects, count, picked);
    free(subjects);
    return fit;
}

// A whole name stands for each function that has it. Any other pattern needs only one to be left.
static const struct difference_function *find_gone(const struct gate *gate,
                                                   const struct difference *difference,
                                                   const bool *picked, enum pattern_fit fit)
{
    const struct difference_function *gone = NULL;
    bool any_left = false;
    for (size_t i = 0; i < difference->functions.count; i++) {
        const struct difference_function *function = &difference->functions.at[i];
        if (picked[i] && function->is_in[DIFFERENCE_NEW])
            any_left = true;
        else if (picked[i] && (!gone || function->inclusive.in[DIFFERENCE_OLD] >
                                            gone->inclusive.in[DIFFERENCE_OLD]))
            gone = function;
    }
    bool matters = gone && fit == PATTERN_WHOLE &&
                   gone->inclusive.in[DIFFERENCE_OLD] >= MAX(gate->least_change, 1);
    return !any_left || matters ? gone : NULL;
}

static int compare_breaches(const void *left, const void *right)
{
    const struct gate_breach *a = left, *b = right;
    int order = compare_numbers(b->excess, a->excess);
    return order ? order : compare_numbers(a->rank, b->rank);
}

static bool check_functions(const struct gate *gate, const struct difference *difference,
                            struct gate_limit *limit, const char *new_name)
{
    // Stacks of a heap with no leak left name no function, and nothing in them has grown.
    if (difference->total.in[DIFFERENCE_NEW] == 0)
        return true;
    bool *picked = mem_alloc(difference->functions.count, sizeof *picked);
    enum pattern_fit fit = pick_functions(difference, limit->pattern, picked);
    const struct difference_function *gone = find_gone(gate, difference, picked, fit);
    for (size_t i = 0; i < difference->functions.count; i++) {
        const struct difference_function *function = &difference->functions.at[i];
        if (picked[i] && (function->is_in[DIFFERENCE_OLD] || !gate->ignores_new))
            check_cost(gate, difference, limit, function->inclusive, i);
    }
    free(picked);
    mem_sort(limit->breaches.at, limit->breaches.count, sizeof *limit->breaches.at,
             compare_breaches);
    if (gone)
        return diag_error((struct place){new_name},
                          "cannot check the limit %s: this profile has no function %.*s; if it was "
                          "renamed or inlined, put the limit on its caller, or save a new baseline",
                          limit->text, SPAN_SHOW(gone->label));
    return fit != PATTERN_NONE ||
           pattern_refuse(
               limit->pattern, "function of either profile",
               "list the names with --top 0; they omit the parts that vary between builds");
}

static bool check_exact(const struct caveats *caveats, const char *name, const char *limit)
{
    if (!caveats_move_inclusive(caveats))
        return true;
    bool estimated = caveats->has[CAVEAT_ESTIMATED];
    return diag_error(
        (struct place){name},
        "cannot check the limit %s: the stacks are %s, so the costs of functions are "
        "approximate; %s, or set a limit only on the total",
        limit, estimated ? "estimated from a call graph" : "sampled",
        estimated
            ? "compare the profiler's original files, unconverted, unfiltered and without --stacks"
            : "compare the original recordings, unconverted and without --budget");
}

bool gate_check_whole(const struct caveats *caveats, const char *name)
{
    return !caveats->has[CAVEAT_INCOMPLETE] ||
           diag_error(
               (struct place){name},
               "the profile is incomplete, so its missing cost would be mistaken for a change; "
               "record it again, and let the command and all its processes finish without being "
               "killed");
}

#define IF_MEANT "; fix the failure, or save a new baseline if this is expected"

// A run that failed has seldom done all its work.
static bool check_ends(const struct caveats *before, const struct caveats *after,
                       const char *const names[2])
{
    if (command_end_is_failure(before->end)
            ? before->end.kind == after->end.kind && before->end.number == after->end.number
            : !command_end_is_failure(after->end))
        return true;
    struct buf ends[2] = {{0}};
    command_end_describe(&ends[DIFFERENCE_OLD], before->end);
    command_end_describe(&ends[DIFFERENCE_NEW], after->end);
    diag_print_error(NOWHERE,
                     "cannot check the limits: the command %s in %s, but %s in %s" IF_MEANT,
                     buf_string(&ends[DIFFERENCE_OLD]), names[DIFFERENCE_OLD],
                     buf_string(&ends[DIFFERENCE_NEW]), names[DIFFERENCE_NEW]);
    buf_free(&ends[DIFFERENCE_OLD]);
    buf_free(&ends[DIFFERENCE_NEW]);
    return false;
}

// Some fail in every run, such as a grep that finds nothing. So only their numbers must agree.
static bool check_children(const struct caveats *before, const struct caveats *after,
                           const char *const names[2])
{
    return before->failed_children == after->failed_children ||
           before->end.kind == COMMAND_UNKNOWN || after->end.kind == COMMAND_UNKNOWN ||
           diag_error(NOWHERE,
                      "cannot check the limits: %" PRIu64 " of the command's child processes "
                      "failed in %s, but %" PRIu64 " in %s" IF_MEANT,
                      before->failed_children, names[DIFFERENCE_OLD], after->failed_children,
                      names[DIFFERENCE_NEW]);
}

// Whether the profiles can decide the limits, of which there is at least one.
static bool check_profiles(const struct gate *gate, const struct summary summaries[2],
                           const char *const names[2])
{
    const struct gate_limit *first = gate->limits.at;
    for (int side = DIFFERENCE_OLD; side <= DIFFERENCE_NEW; side++)
        if (!gate_check_whole(&summaries[side].caveats, names[side]) ||
            (first->pattern && !check_exact(&summaries[side].caveats, names[side], first->text)))
            return false;
    const struct caveats *before = &summaries[DIFFERENCE_OLD].caveats,
                         *after = &summaries[DIFFERENCE_NEW].caveats;
    return check_ends(before, after, names) && check_children(before, after, names);
}

bool gate_check(struct gate *gate, const struct difference *difference, const char *const names[2])
{
    if ((gate->limits.count && !check_profiles(gate, difference->summaries, names)) ||
        !check_amount(gate->least, difference))
        return false;
    gate->least_change =
        cost_of(gate->least, difference, difference->total.in[DIFFERENCE_OLD], true);
    for (size_t i = 0; i < gate->limits.count; i++) {
        struct gate_limit *limit = &gate->limits.at[i];
        if (!check_amount(limit->amount, difference))
            return false;
        if (!limit->pattern)
            check_total(gate, difference, limit);
        else if (!check_functions(gate, difference, limit, names[DIFFERENCE_NEW]))
            return false;
        gate->exceeded += limit->breaches.count > 0;
    }
    return true;
}

void gate_free(struct gate *gate)
{
    for (size_t i = 0; i < gate->limits.count; i++)
        free(gate->limits.at[i].breaches.at);
    free(gate->limits.at);
}
