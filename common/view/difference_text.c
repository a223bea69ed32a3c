//     total: 200 to 230 of Ir, +30 (+15.00%)
//     verdict: fail, 1 of 1 limit exceeded; look first at tax
//
//     old self  new self  self +/-  old incl.  new incl.  incl. +/-     in %  function
//          100       130       +30        100        130        +30  +30.00%  tax
#include "view/difference_text.h"

#include "view/meaning.h"
#include "view/report_text.h"

// Stands for a change that sampling could explain.
#define UNCERTAIN "?"

static void add_change(struct buf *out, struct difference_cost cost, struct unit_scale scale)
{
    if (difference_change(cost))
        buf_add_char(out, difference_growth(cost) ? '+' : '-');
    unit_add_amount(out, difference_change(cost), scale);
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

static void add_cells(struct table *table, struct difference_cost cost, struct unit_scale scale,
                      const bool approximate[2])
{
    for (int side = DIFFERENCE_OLD; side <= DIFFERENCE_NEW; side++) {
        report_mark(table, approximate[side]);
        unit_add_amount(&table->cells, cost.in[side], scale);
        table_end_cell(table);
    }
    if (mark_change(table, cost, approximate))
        add_change(&table->cells, cost, scale);
    table_end_cell(table);
}

void difference_add_totals(struct buf *out, const struct difference *difference,
                           const struct report_options *options, verdict_quoter *quote)
{
    const struct summary *summaries = difference->summaries;
    struct difference_cost total = {
        {summaries[DIFFERENCE_OLD].event.total, summaries[DIFFERENCE_NEW].event.total}};
    struct unit_scale scale = report_scale(difference_event(difference), options);
    unit_add_amount(out, total.in[DIFFERENCE_OLD], scale);
    buf_add_string(out, " to ");
    unit_add_amount(out, total.in[DIFFERENCE_NEW], scale);
    struct buf event = {0};
    report_add_event(difference_event(difference), options, &event);
    struct span counted = buf_span(&event);
    if (span_skip(&counted, " of ")) {
        buf_add_string(out, " of ");
        quote(out, counted);
    }
    buf_free(&event);
    buf_add_string(out, ", ");
    add_change(out, total, scale);
    buf_add_string(out, " (");
    difference_add_percent(out, total);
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
                   "a change that sampling could explain shows as " UNCERTAIN
                   "; left out %zu function%s with no other change\n",
                   difference->uncertain, plural(difference->uncertain));
}

struct table difference_table(const struct difference *difference,
                              const struct report_options *options)
{
    struct unit_scale scale = report_scale(difference_event(difference), options);
    bool self_moved[2], inclusive_moved[2];
    for (int side = DIFFERENCE_OLD; side <= DIFFERENCE_NEW; side++) {
        self_moved[side] = difference->summaries[side].caveats.moves_self;
        inclusive_moved[side] = caveats_move_inclusive(&difference->summaries[side].caveats);
    }
    struct table table = {options->width};
    table_add_column(&table, "old self", TABLE_SPARE);
    table_add_column(&table, "new self", TABLE_SPARE);
    table_add_column(&table, "self +/-", TABLE_NUMBER);
    table_add_column(&table, "old incl.", TABLE_SPARE);
    table_add_column(&table, "new incl.", TABLE_NUMBER);
    table_add_column(&table, "incl. +/-", TABLE_NUMBER);
    table_add_column(&table, "in %", TABLE_NUMBER);
    table_add_column(&table, "function", TABLE_TEXT);
    for (size_t i = 0; i < report_shown(options, difference->functions.count); i++) {
        const struct difference_function *function = &difference->functions.at[i];
        add_cells(&table, function->self, scale, self_moved);
        add_cells(&table, function->inclusive, scale, inclusive_moved);
        if (mark_change(&table, function->inclusive, inclusive_moved))
            difference_add_percent(&table.cells, function->inclusive);
        table_end_cell(&table);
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
