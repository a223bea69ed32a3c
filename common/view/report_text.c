//     cmd: /srv/shop.php
//     total: 2.43 ms of Time_(10ns) in 14 functions
//
//         self  inclusive  calls  file      function
//      1.21 ms    1.21 ms      1  shop.php  App\Shop\writeDisk
//
// Names come last, so that a demangler further down the pipe moves no column.
#include "view/report_text.h"

#include <inttypes.h>

#include "base/decimal.h"
#include "base/utf8.h"

// A table is a buffer of cells, row by row, each ended by a newline. A row has numbers, and then a
// file and a name.
enum { MOST_COLUMNS = 5, TEXT_COLUMNS = 2, WIDEST_FILE = 24 };

static size_t width_of(struct span text)
{
    size_t width = 0;
    for (; text.size; width++)
        utf8_next(&text);
    return width;
}

static void print_table(const struct report *report, struct buf *table, const char *indent,
                        struct output *out)
{
    size_t columns = MOST_COLUMNS - report->summary->from_stacks;
    size_t widths[MOST_COLUMNS] = {0}, column = 0;
    for (struct span rest = buf_span(table); rest.size; column = (column + 1) % columns) {
        size_t width = width_of(span_split(&rest, '\n'));
        widths[column] = MAX(widths[column], width);
    }
    for (struct span rest = buf_span(table); rest.size; column = (column + 1) % columns) {
        struct span cell = span_split(&rest, '\n');
        int padding = column == columns - 1 ? 0 : (int)(widths[column] - width_of(cell));
        bool left = column >= columns - TEXT_COLUMNS;
        buf_printf(&out->buf, "%s%*s", column ? "  " : indent, left ? 0 : padding, "");
        buf_add(&out->buf, cell);
        buf_printf(&out->buf, "%*s%s", left ? padding : 0, "", column == columns - 1 ? "\n" : "");
        output_step(out);
    }
    buf_free(table);
}

static void add_amount(const struct report *report, struct buf *out, uint64_t cost)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    uint64_t nanoseconds = report->summary->nanoseconds;
    if (report->options->raw || !nanoseconds) {
        decimal_add(out, cost, report->summary->decimals);
        return;
    }
    double time =
        (double)cost * (double)nanoseconds / (double)power_of_ten(report->summary->decimals);
    size_t unit = 0;
    for (; time >= 999.995 && unit + 1 < COUNT_OF(units); unit++)
        time /= 1000;
    buf_printf(out, "%.*f %s", unit ? 2 : 0, time, units[unit]);
}

static void add_cost(const struct report *report, struct buf *table, uint64_t cost)
{
    if (report->options->percent)
        buf_printf(table, "%.2f%%", 100 * (double)cost / (double)MAX(report->summary->total, 1));
    else
        add_amount(report, table, cost);
    buf_add_char(table, '\n');
}

// The cell of a column that stacks do not have.
static void add_calls(const struct report *report, struct buf *table, uint64_t calls)
{
    if (!report->summary->from_stacks)
        buf_printf(table, "%" PRIu64 "\n", calls);
}

static const char *calls_heading(const struct report *report)
{
    return report->summary->from_stacks ? "" : "calls\n";
}

// The last two cells of every row.
static void add_identity(const struct report *report, struct buf *table,
                         const struct summary_function *function)
{
    struct span file = span_basename(summary_name(report->summary, function->file));
    size_t width = width_of(file);
    if (width > WIDEST_FILE)
        buf_add_string(table, "...");
    for (size_t spare = width > WIDEST_FILE ? width - WIDEST_FILE + 3 : 0; spare; spare--)
        utf8_next(&file);
    buf_add_printable(table, file.size ? file : span_of("-"));
    buf_add_char(table, '\n');
    buf_add_printable(table, summary_name(report->summary, function->name));
    buf_add_char(table, '\n');
}

static void print_functions(const struct report *report, const uint32_t *ids, size_t count,
                            struct output *out)
{
    struct buf table = {0};
    buf_printf(&table, "self\ninclusive\n%sfile\nfunction\n", calls_heading(report));
    for (size_t i = 0; i < count; i++) {
        const struct summary_function *function = &report->summary->functions.at[ids[i]];
        add_cost(report, &table, function->self);
        add_cost(report, &table, function->inclusive);
        add_calls(report, &table, function->calls);
        add_identity(report, &table, function);
    }
    buf_add_char(&out->buf, '\n');
    print_table(report, &table, "", out);
}

static void print_rest(size_t more, const char *indent, struct output *out)
{
    if (more)
        buf_printf(&out->buf, "%s... and %zu more; --top 0 shows all\n", indent, more);
}

static void print_links(const struct report *report, uint32_t function, bool callers,
                        struct output *out)
{
    size_t count;
    struct report_link *links = report_links(report, function, callers, &count);
    size_t shown = report_shown(report->options, count);
    if (count) {
        struct buf table = {0};
        buf_printf(&table, "cost\n%sline\nfile\n%s\n", calls_heading(report),
                   callers ? "caller" : "callee");
        for (size_t i = 0; i < shown; i++) {
            add_cost(report, &table, links[i].link->cost);
            add_calls(report, &table, links[i].link->count);
            buf_printf(&table, "%" PRIu32 "\n", links[i].link->line);
            add_identity(report, &table, links[i].function);
        }
        buf_add_char(&out->buf, '\n');
        print_table(report, &table, "    ", out);
        print_rest(count - shown, "    ", out);
    }
    free(links);
}

static void print_heading(const struct report *report, struct output *out)
{
    const struct summary *summary = report->summary;
    bool has_command = false;
    for (uint32_t i = 0; i < intern_count(&summary->headers); i++) {
        struct span line = intern_get(&summary->headers, i);
        bool is_command = span_starts(line, "cmd:");
        if (report->options->headers || (is_command && !has_command)) {
            buf_add_printable(&out->buf, line);
            buf_add_char(&out->buf, '\n');
        }
        has_command |= is_command;
    }
    buf_add_string(&out->buf, "total: ");
    add_amount(report, &out->buf, summary->total);
    bool unit_is_shown = summary->from_stacks && summary->nanoseconds && !report->options->raw;
    if (summary->event.size && !unit_is_shown) {
        buf_add_string(&out->buf, " of ");
        buf_add_printable(&out->buf, buf_span(&summary->event));
    }
    buf_printf(&out->buf, " in %zu function%s", summary->functions.count,
               plural(summary->functions.count));
    if (summary->run_totals.count > 1)
        buf_printf(&out->buf, " and %zu runs", summary->run_totals.count);
    buf_add_char(&out->buf, '\n');
}

void report_write_text(const struct report *report, struct output *out)
{
    print_heading(report, out);
    if (!report->options->pattern)
        print_functions(report, report->functions.at, report->functions.count, out);
    for (size_t i = 0; report->options->pattern && i < report->functions.count; i++) {
        print_functions(report, &report->functions.at[i], 1, out);
        print_links(report, report->functions.at[i], true, out);
        print_links(report, report->functions.at[i], false, out);
    }
    print_rest(report->matches - report->functions.count, "", out);
}
