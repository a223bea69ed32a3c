//     total: 200 to 230 Ir, +30 (+15.00%)
//     verdict: fail, 1 of 1 limit exceeded; look first at tax
//
//       new self   self change   new incl.  incl. change  function
//     130  56.5%  +30  +30.00%  130  56.5%  +30  +30.00%  tax
#include "view/difference_text.h"

#include "view/amount.h"
#include "view/meaning.h"
#include "view/report_text.h"

// Stands for a change that sampling could explain.
#define UNCERTAIN "?"

// The order in which columns give their room to the names.
enum {
    SPARE_OLD = 1,
    SPARE_NEW_SELF = DIFFERENCE_MINOR_COLUMNS,
    SPARE_NEW_AMOUNT,
    SPARE_NEW_SHARE,
};

static void add_change(const struct difference *difference, const struct report_options *options,
                       struct buf *out, struct difference_cost cost)
{
    if (difference_change(cost))
        buf_add_char(out, difference_growth(cost) ? '+' : '-');
    report_add_amount(difference_event(difference), options, out, difference_change(cost));
}

// Begins the cell of a change, and says whether a figure is to follow.
static bool mark_change(struct table *table, struct difference_cost cost, const bool approximate[2])
{
    if (cost.is_uncertain)
        buf_add_string(&table->cells, UNCERTAIN);
    else
        report_mark(table, approximate[DIFFERENCE_OLD] || approximate[DIFFERENCE_NEW]);
    return !cost.is_uncertain;
}

// The old cost, the new cost and its share, and the change as an amount and as a percentage.
static void add_cells(const struct difference *difference, const struct report_options *options,
                      struct table *table, struct difference_cost cost, const bool approximate[2],
                      bool is_in_both)
{
    for (int side = DIFFERENCE_OLD; side <= DIFFERENCE_NEW; side++) {
        report_mark(table, approximate[side]);
        report_add_amount(difference_event(difference), options, &table->cells, cost.in[side]);
        table_end_cell(table);
    }
    report_mark(table, approximate[DIFFERENCE_NEW]);
    amount_add_share(&table->cells, cost.in[DIFFERENCE_NEW], difference->total.in[DIFFERENCE_NEW],
                     1);
    table_end_cell(table);
    if (mark_change(table, cost, approximate))
        add_change(difference, options, &table->cells, cost);
    table_end_cell(table);
    if (mark_change(table, cost, approximate)) {
        // Only a function that one profile lacks is new or gone.
        uint64_t old = cost.in[DIFFERENCE_OLD];
        if (is_in_both && difference_change(cost) && (!old || !cost.in[DIFFERENCE_NEW]))
            buf_add_string(&table->cells, old ? "-100.00%" : "from 0");
        else
            verdict_add_percent(&table->cells, cost);
    }
    table_end_cell(table);
}

void difference_add_totals(struct buf *out, const struct difference *difference,
                           const struct report_options *options, verdict_quoter *quote)
{
    const struct summary *summaries = difference->summaries;
    struct difference_cost total = {
        {summaries[DIFFERENCE_OLD].event.total, summaries[DIFFERENCE_NEW].event.total}};
    report_add_amount(difference_event(difference), options, out, total.in[DIFFERENCE_OLD]);
    buf_add_string(out, " to ");
    report_add_amount(difference_event(difference), options, out, total.in[DIFFERENCE_NEW]);
    struct buf event = {0};
    report_add_event(difference_event(difference), options, &event);
    struct span counted = buf_span(&event);
    if (span_skip(&counted, " ")) {
        buf_add_string(out, span_skip(&counted, "of ") ? " of " : " ");
        quote(out, counted);
    }
    buf_free(&event);
    buf_add_string(out, ", ");
    add_change(difference, options, out, total);
    buf_add_string(out, " (");
    verdict_add_percent(out, total);
    buf_add_char(out, ')');
}

void difference_add_caveats(struct buf *out, const struct difference *difference,
                            const struct report_options *options)
{
    static const char *const prefixes[] = {[DIFFERENCE_OLD] = "old: ", [DIFFERENCE_NEW] = "new: "};
    const struct summary *summaries = difference->summaries;
    const struct event *event = difference_event(difference);
    meaning_add(out, event, &summaries[DIFFERENCE_NEW].headers);
    for (int side = DIFFERENCE_OLD; side <= DIFFERENCE_NEW; side++)
        meaning_add_peak(out, event, &summaries[side].headers, report_scale(event, options),
                         prefixes[side]);
    if (difference->options.scaled)
        buf_add_string(out, "the new costs are scaled to the old total\n");
    for (int side = DIFFERENCE_OLD; side <= DIFFERENCE_NEW; side++)
        caveats_describe(out, &summaries[side].caveats, prefixes[side]);
    if (difference->caveats.has[CAVEAT_SAMPLED])
        buf_printf(out,
                   "a change that sampling could explain is shown as " UNCERTAIN
                   "; left out %zu function%s with no other change\n",
                   difference->uncertain, plural(difference->uncertain));
}

struct table difference_table(const struct difference *difference,
                              const struct report_options *options)
{
    static const struct table_column columns[] = {
        {"old self", SPARE_OLD},
        {NULL, SPARE_NEW_SELF},
        {"new self", SPARE_NEW_SELF},
        {NULL},
        {"self change"},
        {"old incl.", SPARE_OLD},
        {NULL, SPARE_NEW_AMOUNT},
        {"new incl.", SPARE_NEW_SHARE},
        {NULL},
        {"incl. change"},
        {"function", .is_text = true},
    };
    bool self_moved[2], inclusive_moved[2];
    for (int side = DIFFERENCE_OLD; side <= DIFFERENCE_NEW; side++) {
        self_moved[side] = difference->summaries[side].caveats.moves_self;
        inclusive_moved[side] = caveats_move_inclusive(&difference->summaries[side].caveats);
    }
    struct table table = {options->width};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(&table, columns[i]);
    for (size_t i = 0; i < report_shown(options, difference->functions.count); i++) {
        const struct difference_function *function = &difference->functions.at[i];
        bool is_in_both =
            function->inclusive.in[DIFFERENCE_OLD] && function->inclusive.in[DIFFERENCE_NEW];
        add_cells(difference, options, &table, function->self, self_moved, is_in_both);
        add_cells(difference, options, &table, function->inclusive, inclusive_moved, is_in_both);
        table_add_text(&table, function->label);
    }
    return table;
}

static void add_verdict(struct buf *out, const struct gate *gate)
{
    const struct gate_breach *first = verdict_first_breach(gate);
    buf_add_string(out, "verdict: ");
    verdict_add_outcome(out, gate);
    if (first) {
        buf_add_string(out, "; look first at ");
        verdict_add_name(out, first->function.label);
    }
    buf_add_char(out, '\n');
}

void difference_write_text(const struct difference *difference, const struct gate *gate,
                           const struct report_options *options, struct output *out)
{
    buf_add_string(&out->buf, "total: ");
    difference_add_totals(&out->buf, difference, options, buf_add_printable);
    buf_add_char(&out->buf, '\n');
    if (verdict_word(gate))
        add_verdict(&out->buf, gate);
    difference_add_caveats(&out->buf, difference, options);
    size_t count = difference->functions.count;
    if (count) {
        struct table table = difference_table(difference, options);
        table_write(&table, out);
    } else {
        buf_printf(&out->buf, "\n%s\n", difference_no_change(gate));
    }
    table_write_rest(count - report_shown(options, count), 0, out);
}

const char *difference_no_change(const struct gate *gate)
{
    return gate->least_change ? "no function changed by as much as --min-change"
                              : "no function changed";
}
