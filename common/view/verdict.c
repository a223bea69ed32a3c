#include "view/verdict.h"

#include "view/amount.h"
#include "view/table.h"

// Of the functions over one limit. With the report, more would push the first off the screen.
enum { MOST_NAMED = 20 };

// In columns. Names from templates run to thousands, and a pull request's comment has a limit.
enum { LONGEST_NAME = 200 };

const char *verdict_word(const struct gate *gate)
{
    return gate->exceeded ? "fail" : gate->limits.count ? "pass" : NULL;
}

void verdict_add_outcome(struct buf *out, const struct gate *gate)
{
    size_t count = gate->limits.count;
    buf_printf(out, "%s, %zu of %zu limit%s %s", verdict_word(gate),
               gate->exceeded ? gate->exceeded : count, count, plural(count),
               gate->exceeded ? "exceeded" : "held");
}

const struct gate_breach *verdict_first_breach(const struct gate *gate)
{
    for (size_t i = 0; i < gate->limits.count; i++)
        if (gate->limits.at[i].breaches.count)
            return gate->limits.at[i].breaches.at;
    return NULL;
}

void verdict_add_percent(struct buf *out, struct difference_cost cost)
{
    uint64_t old = cost.in[DIFFERENCE_OLD];
    if (difference_change(cost) == 0) {
        buf_add_string(out, "0%");
    } else if (old == 0 || cost.in[DIFFERENCE_NEW] == 0) {
        buf_add_string(out, old ? "gone" : "new");
    } else {
        buf_add_char(out, difference_growth(cost) ? '+' : '-');
        amount_add_share(out, difference_change(cost), old, 2);
    }
}

static void add_cost(struct buf *out, const struct difference *difference, const char *before,
                     uint64_t cost)
{
    buf_add_string(out, before);
    amount_add(out, cost, event_scale(difference_event(difference)));
}

static void add_breach(struct buf *out, const struct difference *difference, bool is_total,
                       const struct gate_breach *breach, verdict_quoter *quote)
{
    if (is_total)
        buf_add_string(out, "the total");
    else
        quote(out, breach->function.label);
    add_cost(out, difference, " grew by ", difference_growth(breach->cost));
    buf_add_string(out, " (");
    verdict_add_percent(out, breach->cost);
    add_cost(out, difference, "), from ", breach->cost.in[DIFFERENCE_OLD]);
    add_cost(out, difference, " to ", breach->cost.in[DIFFERENCE_NEW]);
    uint64_t most = difference_growth(breach->function.self);
    if (is_total && most) {
        buf_add_string(out, "; the self cost grew most in ");
        quote(out, breach->function.label);
        add_cost(out, difference, difference->caveats.moves_self ? ", by about " : ", by ", most);
    }
}

void verdict_add_breaches(struct buf *out, const struct gate *gate,
                          const struct difference *difference, const char *prefix,
                          verdict_quoter *quote)
{
    for (size_t i = 0; i < gate->limits.count; i++) {
        const struct gate_limit *limit = &gate->limits.at[i];
        for (size_t at = 0; at < MIN(limit->breaches.count, MOST_NAMED + 1); at++) {
            buf_printf(out, "%sover the limit of %.*s: ", prefix, SPAN_SHOW(limit->amount.text));
            if (at < MOST_NAMED) {
                add_breach(out, difference, !limit->pattern, &limit->breaches.at[at], quote);
            } else {
                buf_printf(out, "%zu more of the functions that match ",
                           limit->breaches.count - at);
                quote(out, span_of(limit->pattern));
            }
            buf_add_char(out, '\n');
        }
    }
}

void verdict_add_name(struct buf *out, struct span name)
{
    struct buf printable = {0};
    buf_add_printable(&printable, name);
    table_add_name(out, buf_span(&printable), LONGEST_NAME);
    buf_free(&printable);
}

void verdict_print_breaches(const struct gate *gate, const struct difference *difference)
{
    struct buf lines = {0};
    verdict_add_breaches(&lines, gate, difference, "", verdict_add_name);
    for (struct span rest = buf_span(&lines); rest.size;) {
        struct span line = span_split(&rest, '\n');
        diag_print_error(NOWHERE, "%.*s", (int)line.size, line.data);
    }
    buf_free(&lines);
}
