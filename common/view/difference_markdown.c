//     ### Performance check: fail, 1 of 1 limit exceeded
//
//     - over the limit of 10%: `tax` grew by 30 (+30.00%), from 100 to 130
//
//     total: 200 to 230 of `Ir`, +30 (+15.00%)
//
//     | function | self +/- | new incl. | incl. +/- | in % |
//     |:--|--:|--:|--:|--:|
//     | `tax` | +30 | 130 | +30 | +30.00% |
#include "view/difference_markdown.h"

#include "base/text/markdown.h"
#include "view/difference_text.h"

static void add_name(struct buf *out, struct span name)
{
    struct buf shown = {0};
    verdict_add_name(&shown, name);
    markdown_add_code(out, buf_span(&shown));
    buf_free(&shown);
}

// The name comes first, and the spare columns go, so that a comment's width holds the rest.
static void add_row(struct buf *out, const struct table *table, struct span *cells, bool is_heading)
{
    struct span row[TABLE_MOST_COLUMNS];
    size_t last = table->columns - 1;
    for (size_t column = 0; column <= last; column++)
        row[column] = span_split(cells, '\n');
    buf_add_string(out, "| ");
    (is_heading ? buf_add : add_name)(out, row[last]);
    for (size_t column = 0; column < last; column++)
        if (!(table->kinds[column] & TABLE_SPARE))
            buf_printf(out, " | %.*s", SPAN_SHOW(row[column]));
    buf_add_string(out, " |\n");
}

static void write_table(struct table table, struct output *out)
{
    struct span cells = buf_span(&table.cells);
    add_row(&out->buf, &table, &cells, true);
    buf_add_string(&out->buf, "|:--|");
    for (size_t column = 0; column + 1 < table.columns; column++)
        buf_add_string(&out->buf, table.kinds[column] & TABLE_SPARE ? "" : "--:|");
    buf_add_char(&out->buf, '\n');
    while (cells.size) {
        add_row(&out->buf, &table, &cells, false);
        output_step(out);
    }
    buf_free(&table.cells);
}

static void add_verdict(struct buf *out, const struct difference *difference,
                        const struct gate *gate)
{
    buf_add_string(out, "### Performance check: ");
    if (verdict_word(gate))
        verdict_add_outcome(out, gate);
    else
        buf_add_string(out, "no limit was set");
    buf_add_string(out, "\n\n");
    verdict_add_breaches(out, gate, difference, "- ", add_name);
    buf_add_string(out, gate->exceeded ? "\n" : "");
}

static void add_caveats(struct buf *out, const struct difference *difference,
                        const struct report_options *options)
{
    struct buf lines = {0};
    difference_add_caveats(&lines, difference, options);
    for (struct span rest = buf_span(&lines); rest.size;) {
        buf_add(out, span_split(&rest, '\n'));
        buf_add_string(out, "\n\n");
    }
    buf_free(&lines);
}

void difference_write_markdown(const struct difference *difference, const struct gate *gate,
                               const struct report_options *options, struct output *out)
{
    add_verdict(&out->buf, difference, gate);
    buf_add_string(&out->buf, "total: ");
    difference_add_totals(&out->buf, difference, options, add_name);
    buf_add_string(&out->buf, "\n\n");
    add_caveats(&out->buf, difference, options);
    size_t count = difference->functions.count, more = count - report_shown(options, count);
    if (count)
        write_table(difference_table(difference, options), out);
    else
        buf_printf(&out->buf, "%s\n", difference_no_change(gate));
    buf_add_string(&out->buf, more ? "\n" : "");
    table_write_rest(more, 0, out);
}
