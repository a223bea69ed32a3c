//     ### Performance check: fail, 1 of 1 limit exceeded
//
//     - over the limit of 10%: `tax` grew by 30 (+30.00%), from 100 to 130
//
//     total: 200 to 230 `Ir`, +30 (+15.00%)
//
//     | function | self change | new incl. | incl. change |
//     |:--|--:|--:|--:|
//     | `tax` | +30 (+30.00%) | 130 (56.5%) | +30 (+30.00%) |
#include "view/difference_markdown.h"

#include "base/text/markdown.h"
#include "view/difference_text.h"

// In columns. With more, the figures of a row would be pushed out of a comment's width.
enum { WIDEST_NAME = 80 };

static void add_name(struct buf *out, struct span name)
{
    struct buf shown = {0};
    verdict_add_name(&shown, name);
    markdown_add_code(out, buf_span(&shown));
    buf_free(&shown);
}

static void add_headings(struct buf *out, const struct table *table)
{
    struct buf rule = {0};
    buf_printf(out, "| %s |", table->columns[table->count - 1].heading);
    for (size_t at = 0; at + 1 < table->count; at++) {
        if (table->columns[at].heading && !table->columns[at].is_dropped) {
            buf_printf(out, " %s |", table->columns[at].heading);
            buf_add_string(&rule, "--:|");
        }
    }
    buf_printf(out, "\n|:--|%s\n", buf_string(&rule));
    buf_free(&rule);
}

// The name comes first. An amount and its percentage make one cell.
static void add_row(struct buf *out, const struct table *table, struct span *cells)
{
    struct span row[TABLE_MOST_COLUMNS] = {{0}};
    for (size_t at = 0; at < table->count; at++)
        row[at] = span_split(cells, '\n');
    struct buf name = {0};
    table_add_name(&name, row[table->count - 1], WIDEST_NAME);
    buf_add_string(out, "| ");
    markdown_add_code(out, buf_span(&name));
    buf_free(&name);
    for (size_t at = 1; at + 1 < table->count; at++) {
        if (table->columns[at - 1].heading || table->columns[at].is_dropped)
            continue;
        buf_printf(out, " | %.*s", SPAN_SHOW(row[at - 1]));
        // Text between two tildes would be struck through.
        span_skip(&row[at], "~");
        if (!span_equal(row[at], row[at - 1]))
            buf_printf(out, " (%.*s)", SPAN_SHOW(row[at]));
    }
    buf_add_string(out, " |\n");
}

static void write_table(struct table table, struct output *out)
{
    table_drop_columns(&table, DIFFERENCE_MINOR_COLUMNS);
    add_headings(&out->buf, &table);
    for (struct span cells = buf_span(&table.cells); cells.size; output_step(out))
        add_row(&out->buf, &table, &cells);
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
