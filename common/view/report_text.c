//     cmd: /srv/shop.php
//     total: 2.43 ms of Time_(10ns) in 14 functions
//
//         self  inclusive  calls  file      function
//      1.21 ms    1.21 ms      1  shop.php  App\Shop\writeDisk
#include "view/report_text.h"

#include <inttypes.h>

#include "names/syntax.h"
#include "view/meaning.h"

// In columns. A file is cut so that it leaves its room to the names.
enum { WIDEST_FILE = 24, LINKS_INDENT = 4 };

struct unit_scale report_scale(const struct event *event, const struct report_options *options)
{
    return options->raw ? (struct unit_scale){.decimals = event->decimals} : event_scale(event);
}

void report_mark(struct table *table, bool approximate)
{
    buf_add_string(&table->cells, approximate ? "~" : "");
}

static bool is_approximate(const struct summary *summary, enum report_cost kind)
{
    return kind == REPORT_SELF ? summary->caveats.moves_self
                               : caveats_move_inclusive(&summary->caveats);
}

static double percent_of(const struct summary *summary, uint64_t cost)
{
    return 100 * (double)cost / (double)MAX(summary->event.total, 1);
}

void report_add_share(const struct summary *summary, struct buf *out, enum report_cost kind,
                      uint64_t cost)
{
    buf_printf(out, "%s%.1f%%", is_approximate(summary, kind) ? "~" : "",
               percent_of(summary, cost));
}

void report_add_cost(const struct summary *summary, const struct report_options *options,
                     struct table *table, enum report_cost kind, uint64_t cost)
{
    report_mark(table, is_approximate(summary, kind));
    if (options->percent)
        buf_printf(&table->cells, "%.2f%%", percent_of(summary, cost));
    else
        unit_add_amount(&table->cells, cost, report_scale(&summary->event, options));
    table_end_cell(table);
}

static void add_cost(const struct report *report, struct table *table, enum report_cost kind,
                     uint64_t cost)
{
    report_add_cost(report->summary, report->options, table, kind, cost);
}

// The cell of a column that most stacks do not have.
static void add_calls(const struct report *report, struct table *table, uint64_t calls)
{
    if (!report->summary->lacks_calls)
        buf_printf(&table->cells, "%" PRIu64 "\n", calls);
}

static void add_calls_column(const struct report *report, struct table *table)
{
    if (!report->summary->lacks_calls)
        table_add_column(table, "calls", TABLE_NUMBER);
}

// The last two columns of every table.
static void add_identity_columns(const struct report *report, struct table *table, const char *role)
{
    if (report->summary->options.by_line)
        table_add_column(table, "line", TABLE_TEXT);
    else
        table_add_column(table, "file", TABLE_TEXT | TABLE_SPARE);
    table_add_column(table, role, TABLE_TEXT);
}

static void add_identity(const struct report *report, struct table *table, uint32_t id)
{
    struct function function = summary_identity(report->summary, id);
    bool has_line = report->summary->options.by_line && function.line;
    bool by_object =
        !has_line && !name_is_known_path(function.file) && name_is_known_path(function.object);
    struct span file = span_basename(by_object ? function.object : function.file);
    table_add_end_of(table, file.size ? file : span_of("-"), WIDEST_FILE);
    if (has_line)
        buf_printf(&table->cells, ":%" PRIu32, function.line);
    table_end_cell(table);
    table_add_text(table, function.name);
}

static void write_functions(const struct report *report, const uint32_t *ids, size_t count,
                            struct output *out)
{
    struct table table = {report->options->width};
    table_add_column(&table, "self", TABLE_NUMBER);
    table_add_column(&table, "inclusive", TABLE_NUMBER);
    add_calls_column(report, &table);
    add_identity_columns(report, &table, "function");
    for (size_t i = 0; i < count; i++) {
        const struct summary_function *function = &report->summary->functions.at[ids[i]];
        add_cost(report, &table, REPORT_SELF, function->self);
        add_cost(report, &table, REPORT_INCLUSIVE, function->inclusive);
        add_calls(report, &table, function->calls);
        add_identity(report, &table, ids[i]);
    }
    table_write(&table, out);
}

static void write_links(const struct report *report, uint32_t function, bool callers,
                        struct output *out)
{
    size_t count;
    struct report_link *links = report_links(report, function, callers, &count);
    size_t shown = report_shown(report->options, count);
    if (count) {
        struct table table = {report->options->width, LINKS_INDENT};
        table_add_column(&table, "cost", TABLE_NUMBER);
        add_calls_column(report, &table);
        if (!report->summary->options.by_line)
            table_add_column(&table, "line", TABLE_NUMBER);
        add_identity_columns(report, &table, callers ? "caller" : "callee");
        for (size_t i = 0; i < shown; i++) {
            add_cost(report, &table, REPORT_INCLUSIVE, links[i].cost);
            add_calls(report, &table, links[i].link->count);
            if (!report->summary->options.by_line)
                buf_printf(&table.cells, "%" PRIu32 "\n", links[i].link->line);
            add_identity(report, &table, links[i].function);
        }
        table_write(&table, out);
        table_write_rest(count - shown, LINKS_INDENT, out);
    }
    free(links);
}

void report_add_event(const struct event *event, const struct report_options *options,
                      struct buf *out)
{
    struct buf unit = {0};
    struct span name = buf_span(&event->name);
    struct unit_scale scale = report_scale(event, options);
    if (!scale.nanoseconds && !scale.is_bytes)
        unit_add(&unit, event->unit);
    // A name such as Time_(10ns) states its unit, and a time or a size shows its own.
    if (span_equal(name, event->unit.name) || (unit.size && span_contains(name, buf_string(&unit))))
        unit.size = 0;
    if (span_is(name, EVENT_TIME))
        name.size = 0;
    buf_add_string(out, name.size || unit.size ? " of " : "");
    buf_add_printable(out, name);
    buf_add_string(out, name.size && unit.size ? " in " : "");
    buf_add_printable(out, buf_span(&unit));
    buf_free(&unit);
}

size_t report_write_heading(const struct summary *summary, const struct report_options *options,
                            struct output *out)
{
    size_t start = out->buf.size, lines = 0;
    bool has_command = false;
    for (uint32_t i = 0; i < intern_count(&summary->headers); i++) {
        struct span line = intern_get(&summary->headers, i);
        bool is_command = span_starts(line, "cmd:");
        if (options->headers || (is_command && !has_command)) {
            buf_add_printable(&out->buf, line);
            buf_add_char(&out->buf, '\n');
        }
        has_command |= is_command;
    }
    buf_add_string(&out->buf, "total: ");
    struct unit_scale scale = report_scale(&summary->event, options);
    unit_add_amount(&out->buf, summary->event.total, scale);
    report_add_event(&summary->event, options, &out->buf);
    size_t rows = 0;
    for (size_t id = 0; id < summary->functions.count; id++)
        rows += report_is_row(summary, id);
    buf_printf(&out->buf, " in %zu %s%s", rows, summary->options.by_line ? "line" : "function",
               plural(rows));
    if (summary->run_totals.count > 1)
        buf_printf(&out->buf, " and %zu runs", summary->run_totals.count);
    buf_add_char(&out->buf, '\n');
    meaning_add(&out->buf, &summary->event, &summary->headers);
    meaning_add_peak(&out->buf, &summary->event, &summary->headers, scale, "");
    meaning_add_heap_events(&out->buf, &summary->event, &summary->headers);
    caveats_describe(&out->buf, &summary->caveats, "");
    for (size_t i = start; i < out->buf.size; i++)
        lines += out->buf.data[i] == '\n';
    return lines;
}

void report_write_text(const struct report *report, struct output *out)
{
    report_write_heading(report->summary, report->options, out);
    if (report->options->pattern) {
        for (size_t i = 0; i < report->functions.count; i++) {
            write_functions(report, &report->functions.at[i], 1, out);
            write_links(report, report->functions.at[i], true, out);
            write_links(report, report->functions.at[i], false, out);
        }
    } else if (report->functions.count) {
        write_functions(report, report->functions.at, report->functions.count, out);
    }
    table_write_rest(report->matches - report->functions.count, 0, out);
}
