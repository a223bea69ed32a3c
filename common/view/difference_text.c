//     total: 200 to 230 of Ir, +30 (+15.00%)
//
//     old self  new self  self +/-  old incl.  new incl.  incl. +/-     in %  function
//          100       130       +30        100        130        +30  +30.00%  tax
#include "view/difference_text.h"

#include "view/report_text.h"

static void add_change(struct buf *out, const uint64_t costs[2], struct unit_scale scale)
{
    if (difference_change(costs))
        buf_add_char(out, difference_growth(costs) ? '+' : '-');
    unit_add_amount(out, difference_change(costs), scale);
}

static void add_cells(struct table *table, const uint64_t costs[2], struct unit_scale scale,
                      const bool approximate[2])
{
    for (int side = DIFFERENCE_OLD; side <= DIFFERENCE_NEW; side++) {
        report_mark(table, approximate[side]);
        unit_add_amount(&table->cells, costs[side], scale);
        table_end_cell(table);
    }
    report_mark(table, approximate[DIFFERENCE_OLD] || approximate[DIFFERENCE_NEW]);
    add_change(&table->cells, costs, scale);
    table_end_cell(table);
}

static void write_totals(const struct difference *difference, const struct report_options *options,
                         struct buf *out)
{
    const struct summary *summaries = difference->summaries;
    const uint64_t totals[2] = {summaries[DIFFERENCE_OLD].event.total,
                                summaries[DIFFERENCE_NEW].event.total};
    struct unit_scale scale = report_scale(difference_event(difference), options);
    buf_add_string(out, "total: ");
    unit_add_amount(out, totals[DIFFERENCE_OLD], scale);
    buf_add_string(out, " to ");
    unit_add_amount(out, totals[DIFFERENCE_NEW], scale);
    report_add_event(difference_event(difference), options, out);
    buf_add_string(out, ", ");
    add_change(out, totals, scale);
    buf_add_string(out, " (");
    difference_add_percent(out, totals);
    buf_add_string(
        out, difference->options.scaled ? ")\nthe new costs are scaled to the old total\n" : ")\n");
}

void difference_write_text(const struct difference *difference,
                           const struct report_options *options, struct output *out)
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
    size_t count = difference->functions.count, shown = report_shown(options, count);
    for (size_t i = 0; i < shown; i++) {
        const struct difference_function *function = &difference->functions.at[i];
        add_cells(&table, function->self, scale, self_moved);
        add_cells(&table, function->inclusive, scale, inclusive_moved);
        report_mark(&table, caveats_move_inclusive(&difference->caveats));
        difference_add_percent(&table.cells, function->inclusive);
        table_end_cell(&table);
        table_add_text(&table, function->name);
    }
    write_totals(difference, options, &out->buf);
    caveats_describe(&out->buf, &difference->summaries[DIFFERENCE_OLD].caveats, "old: ");
    caveats_describe(&out->buf, &difference->summaries[DIFFERENCE_NEW].caveats, "new: ");
    table_write(&table, out);
    if (count == 0)
        buf_add_string(&out->buf, "no function changed by as much as --min-change\n");
    table_write_rest(count - shown, 0, out);
}
