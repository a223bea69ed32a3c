#include "summary/gate.h"

#include "names/pattern.h"

// Of the functions that pass one limit. With the report, more would push the first off the screen.
enum { MOST_NAMED = 20 };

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
    uint64_t nanoseconds = unit_parse_duration(suffix);
    amount->kind = GATE_NANOSECONDS;
    amount->number = decimal_multiply(amount->number, nanoseconds);
    return nanoseconds > 0;
}

void gate_add_limit(struct gate *gate, const char *text, bool scaled)
{
    struct span rest = span_of(text);
    struct gate_limit limit;
    bool valid = parse_amount(span_split(&rest, ':'), &limit.amount);
    limit.pattern = text[limit.amount.text.size] ? rest.data : NULL;
    if (!valid || (limit.pattern && !*limit.pattern))
        diag_exit(EXIT_USAGE,
                  "--limit takes an amount and perhaps a pattern, as in 2%%, 500, 20ms or "
                  "10%%:tax, not '%s'",
                  text);
    if (scaled && !limit.pattern)
        diag_exit(EXIT_USAGE,
                  "--scale makes the totals equal, so --limit %s would always hold; name a "
                  "function, as in %s:tax",
                  text, text);
    VEC_PUSH(gate->limits, limit);
}

void gate_set_least(struct gate *gate, const char *text)
{
    if (!parse_amount(span_of(text), &gate->least))
        diag_exit(EXIT_USAGE, "--min-change takes an amount such as 1%%, 500 or 20ms, not '%s'",
                  text);
}

static bool check_amount(struct gate_amount amount, const struct difference *difference)
{
    if (amount.kind == GATE_NANOSECONDS && !difference_event(difference)->unit.nanoseconds)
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
    if (amount.kind != GATE_NANOSECONDS)
        cost = decimal_multiply(cost, amount.kind == GATE_PERCENT ? old : difference->old_weight);
    cost.exponent += amount.kind == GATE_PERCENT ? -2 : (int)event->decimals;
    wide_t units = cost.exponent < 0 ? cost.digits : decimal_in_units(cost, 0);
    units = divide(units, power_of_ten((unsigned)MIN(MAX(-cost.exponent, 0), MOST_EXPONENT)), up);
    units = divide(units, amount.kind == GATE_NANOSECONDS ? event->unit.nanoseconds : 1, up);
    return (uint64_t)MIN(units, UINT64_MAX);
}

static bool is_breach(const struct gate *gate, const struct difference *difference,
                      struct gate_amount amount, const uint64_t costs[2])
{
    uint64_t growth = difference_growth(costs);
    return growth >= gate->least_change &&
           growth > cost_of(amount, difference, costs[DIFFERENCE_OLD], false);
}

static void add_cost(struct gate *gate, const struct difference *difference, const char *before,
                     uint64_t cost)
{
    const struct event *event = difference_event(difference);
    buf_add_string(&gate->breaches, before);
    unit_add_amount(&gate->breaches, cost,
                    (struct unit_scale){event->unit.nanoseconds, event->decimals});
}

// Begins a line.
static void add_breach(struct gate *gate, const struct difference *difference,
                       struct gate_amount amount, struct span name, const uint64_t costs[2])
{
    buf_printf(&gate->breaches, "over the limit of %.*s: %.*s", SPAN_SHOW(amount.text),
               SPAN_SHOW(name));
    add_cost(gate, difference, " grew by ", difference_growth(costs));
    buf_add_string(&gate->breaches, " (");
    difference_add_percent(&gate->breaches, costs);
    add_cost(gate, difference, "), from ", costs[DIFFERENCE_OLD]);
    add_cost(gate, difference, " to ", costs[DIFFERENCE_NEW]);
}

// A total has grown only if some function's self cost has.
static void check_total(struct gate *gate, const struct difference *difference,
                        struct gate_amount amount)
{
    if (!is_breach(gate, difference, amount, difference->totals))
        return;
    const struct difference_function *worst = difference->functions.at;
    for (size_t i = 1; i < difference->functions.count; i++)
        if (difference_growth(difference->functions.at[i].self) > difference_growth(worst->self))
            worst = &difference->functions.at[i];
    add_breach(gate, difference, amount, span_of("the total"), difference->totals);
    buf_printf(&gate->breaches, "; most in %.*s", SPAN_SHOW(worst->name));
    add_cost(gate, difference, ", by ", difference_growth(worst->self));
    buf_add_char(&gate->breaches, '\n');
}

// For each function, whether the pattern picks it. The caller frees the array.
static bool *pick_functions(const struct difference *difference, const char *pattern)
{
    size_t count = difference->functions.count;
    bool *picked = mem_alloc(count, sizeof *picked);
    struct pattern_subject *subjects = mem_alloc(count, sizeof *subjects);
    for (size_t i = 0; i < count; i++) {
        struct span name = difference->functions.at[i].name;
        subjects[i] = (struct pattern_subject){name, name.size};
    }
    pattern_pick(pattern, subjects, count, picked);
    free(subjects);
    return picked;
}

static bool check_functions(struct gate *gate, const struct difference *difference,
                            struct gate_limit limit)
{
    bool *picked = pick_functions(difference, limit.pattern), any = false, any_new = false;
    size_t breaches = 0;
    for (size_t i = 0; i < difference->functions.count; i++) {
        const struct difference_function *function = &difference->functions.at[i];
        if (!picked[i])
            continue;
        any = true;
        any_new |= function->inclusive[DIFFERENCE_NEW] > 0;
        if (is_breach(gate, difference, limit.amount, function->inclusive) &&
            breaches++ < MOST_NAMED) {
            add_breach(gate, difference, limit.amount, function->name, function->inclusive);
            buf_add_char(&gate->breaches, '\n');
        }
    }
    free(picked);
    if (breaches > MOST_NAMED)
        buf_printf(&gate->breaches, "over the limit of %.*s: %zu more that match '%s'\n",
                   SPAN_SHOW(limit.amount.text), breaches - MOST_NAMED, limit.pattern);
    if (any && !any_new)
        diag_warn(NOWHERE,
                  "'%s' matches only in the old profile; if it was renamed or inlined, its limit "
                  "guards nothing",
                  limit.pattern);
    return any ||
           pattern_refuse(limit.pattern, "function of either profile",
                          "--top 0 lists the names, which have no clone's suffix and no position");
}

bool gate_check(struct gate *gate, const struct difference *difference)
{
    // Cost that is missing from a profile would pass for a gain.
    if (gate->limits.count && difference->caveats.has[CAVEAT_INCOMPLETE])
        return diag_error(NOWHERE,
                          "cannot check the limits: a profile is incomplete; record it again");
    if (!check_amount(gate->least, difference))
        return false;
    gate->least_change = cost_of(gate->least, difference, difference->totals[DIFFERENCE_OLD], true);
    for (size_t i = 0; i < gate->limits.count; i++) {
        struct gate_limit limit = gate->limits.at[i];
        if (!check_amount(limit.amount, difference))
            return false;
        if (!limit.pattern)
            check_total(gate, difference, limit.amount);
        else if (!check_functions(gate, difference, limit))
            return false;
    }
    return true;
}

bool gate_print_breaches(const struct gate *gate)
{
    for (struct span rest = buf_span(&gate->breaches); rest.size;) {
        struct span line = span_split(&rest, '\n');
        diag_print_error(NOWHERE, "%.*s", (int)line.size, line.data);
    }
    return gate->breaches.size > 0;
}

void gate_free(struct gate *gate)
{
    free(gate->limits.at);
    buf_free(&gate->breaches);
}
