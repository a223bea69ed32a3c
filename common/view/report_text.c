//     cmd: /srv/shop.php
//     total: 2.43 ms of Time_(10ns) in 14 functions
//
//               self       inclusive  calls  file      function
//     1.21 ms  49.8%  1.21 ms  49.8%      1  shop.php  App\Shop\writeDisk
#include "view/report_text.h"

#include <inttypes.h>

#include "names/syntax.h"
#include "view/amount.h"
#include "view/meaning.h"

// In columns. A file is cut so that it leaves its room to the names.
enum { WIDEST_FILE = 24, LINKS_INDENT = 4 };

// The order in which columns give their room to the names. The cost that the rows are sorted by
// stays longest, and shares never go.
enum { SPARE_FILE = 1, SPARE_OTHER_COST, SPARE_LINE, SPARE_CALLS, SPARE_COST };

struct unit_scale report_scale(const struct event *event, const struct report_options *options)
{
    return options->raw ? (struct unit_scale){.decimals = event->decimals} : event_scale(event);
}

void report_add_amount(const struct event *event, const struct report_options *options,
                       struct buf *out, uint64_t cost)
{
    (options->raw ? unit_add_amount : amount_add)(out, cost, report_scale(event, options));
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

void report_add_share(const struct summary *summary, const struct report_options *options,
                      struct buf *out, enum report_cost kind, uint64_t cost)
{
    buf_add_string(out, is_approximate(summary, kind) ? "~" : "");
    amount_add_share(out, cost, summary->event.total, options->percent ? 2 : 1);
}

void report_add_cost_columns(struct table *table, unsigned spare_amount, struct table_column share)
{
    table_add_column(table, (struct table_column){NULL, spare_amount});
    table_add_column(table, share);
}

void report_add_cost(const struct summary *summary, const struct report_options *options,
                     struct table *table, enum report_cost kind, uint64_t cost)
{
    if (!options->percent) {
        report_mark(table, is_approximate(summary, kind));
        report_add_amount(&summary->event, options, &table->cells, cost);
    }
    table_end_cell(table);
    report_add_share(summary, options, &table->cells, kind, cost);
    table_end_cell(table);
}

static void add_cost(const struct report *report, struct table *table, enum report_cost kind,
                     uint64_t cost)
{
    report_add_cost(report->summary, report->options, table, kind, cost);
}

static void add_calls(const struct report *report, struct table *table, uint64_t calls)
{
    if (!report->summary->lacks_calls)
        report_add_amount(&(struct event){0}, report->options, &table->cells, calls);
    table_end_cell(table);
}

// The last two columns of every table.
static void add_identity_columns(const struct report *report, struct table *table, const char *role)
{
    if (report->summary->options.by_line)
        table_add_column(table, (struct table_column){"line", .is_text = true});
    else
        table_add_column(table, (struct table_column){"file", SPARE_FILE, .is_text = true});
    table_add_column(table, (struct table_column){role, .is_text = true});
}

static void add_identity(const struct report *report, struct table *table, uint32_t id)
{
    struct function function = summary_identity(report->summary, id);
    bool has_line = report->summary->options.by_line && function.line;
    bool by_object =
        !has_line && !name_is_known_path(function.file) && name_is_known_path(function.object);
    struct span file = span_basename(by_object ? function.object : function.file);
    table_add_end_of(table, name_is_known_path(file) ? file : span_of("-"), WIDEST_FILE);
    if (has_line)
        buf_printf(&table->cells, ":%" PRIu32, function.line);
    table_end_cell(table);
    table_add_text(table, function.name);
}

static void write_functions(const struct report *report, const uint32_t *ids, size_t count,
                            struct output *out)
{
    struct table table = {report->options->width};
    enum report_sort sort = report->options->sort;
    bool by_inclusive = sort == REPORT_BY_INCLUSIVE;
    report_add_cost_columns(&table, by_inclusive ? SPARE_OTHER_COST : SPARE_COST,
                            (struct table_column){"self"});
    report_add_cost_columns(&table, by_inclusive ? SPARE_COST : SPARE_OTHER_COST,
                            (struct table_column){"inclusive", .is_essential = true});
    table_add_column(&table,
                     (struct table_column){"calls", sort == REPORT_BY_CALLS ? 0 : SPARE_CALLS});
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
        report_add_cost_columns(&table, SPARE_COST,
                                (struct table_column){"cost", .is_essential = true});
        table_add_column(&table, (struct table_column){"calls", SPARE_CALLS});
        table_add_column(&table, (struct table_column){"line", SPARE_LINE});
        add_identity_columns(report, &table, callers ? "caller" : "callee");
        for (size_t i = 0; i < shown; i++) {
            add_cost(report, &table, REPORT_INCLUSIVE, links[i].cost);
            add_calls(report, &table, links[i].link->count);
            if (!report->summary->options.by_line && links[i].link->line)
                buf_add_number(&table.cells, links[i].link->line);
            table_end_cell(&table);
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
    // "5 Ir" and "2 KiB leaked" need no "of", but "5 of 10ns" and "2 ms of cpu-clock" do.
    bool is_word = name.size ? !unit.size && (!(scale.nanoseconds || scale.is_bytes) ||
                                              event_is_of_heap(event))
                             : unit.size && !is_digit(unit.data[0]);
    buf_add_string(out, is_word ? " " : name.size || unit.size ? " of " : "");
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
    report_add_amount(&summary->event, options, &out->buf, summary->event.total);
    report_add_event(&summary->event, options, &out->buf);
    size_t rows = 0;
    for (size_t id = 0; id < summary->functions.count; id++)
        rows += report_is_row(summary, id);
    buf_add_string(&out->buf, " in ");
    amount_add_count(&out->buf, rows);
    buf_printf(&out->buf, " %s%s", summary->options.by_line ? "line" : "function", plural(rows));
    if (summary->run_totals.count > 1)
        buf_printf(&out->buf, " and %zu runs", summary->run_totals.count);
    buf_add_char(&out->buf, '\n');
    meaning_add(&out->buf, &summary->event, &summary->headers);
    meaning_add_peak(&out->buf, &summary->event, &summary->headers,
                     report_scale(&summary->event, options), "");
    meaning_add_heap_events(&out->buf, &summary->event, &summary->headers);
    caveats_describe(&out->buf, &summary->caveats, "");
    for (size_t i = start; i < out->buf.size; i++)
        lines += out->buf.data[i] == '\n';
    return lines;
}

const struct runtime *report_leading_runtime(const struct summary *summary,
                                             const struct span *names, size_t count)
{
    // A baseline has no stacks from which to hide anything.
    if (summary->is_baseline)
        return NULL;
    for (enum runtime_id id = 0; id < RUNTIME_COUNT; id++) {
        if (!runtime_leads(&runtimes[id], names, count, event_is_of_heap(&summary->event)))
            continue;
        // malloc counts as a part of Lean's runtime, but only in a profile of Lean.
        for (size_t function = 0; function < summary->functions.count; function++)
            if (runtime_is_sign(id, summary_identity(summary, function).name))
                return &runtimes[id];
    }
    return NULL;
}

void report_write_advice(const struct runtime *runtime, const struct report_options *options,
                         struct output *out)
{
    if (!runtime || !options->advise)
        return;
    buf_printf(&out->buf, "%s's runtime leads this table. To charge its cost to the callers, ",
               runtime->language);
    options->advise(options->adviser, runtime, &out->buf);
}

static void write_overview(const struct report *report, struct output *out)
{
    size_t shown = report->functions.count;
    struct span names[TABLE_SCREENFUL];
    for (size_t i = 0; i < MIN(shown, TABLE_SCREENFUL); i++)
        names[i] = summary_identity(report->summary, report->functions.at[i]).name;
    const struct runtime *runtime =
        report->options->sort == REPORT_BY_NAME
            ? NULL
            : report_leading_runtime(report->summary, names, MIN(shown, TABLE_SCREENFUL));
    if (runtime && report->options->top == REPORT_TOP_UNSET)
        shown = MIN(shown, TABLE_SCREENFUL - REPORT_ADVICE_LINES);
    write_functions(report, report->functions.at, shown, out);
    table_write_rest(report->matches - shown, 0, out);
    report_write_advice(runtime, report->options, out);
}

static void write_with_links(const struct report *report, struct output *out)
{
    for (size_t i = 0; i < report->functions.count; i++) {
        write_functions(report, &report->functions.at[i], 1, out);
        write_links(report, report->functions.at[i], true, out);
        write_links(report, report->functions.at[i], false, out);
    }
    table_write_rest(report->matches - report->functions.count, 0, out);
}

void report_write_text(const struct report *report, struct output *out)
{
    report_write_heading(report->summary, report->options, out);
    if (report->options->pattern)
        write_with_links(report, out);
    else if (report->functions.count)
        write_overview(report, out);
}
