//     ledger: 97.0% self, 99.0% inclusive
//     /src/grow.R
//          self  inclusive  line
//                             10    for (i in seq_len(count)) {
//      1   1.0%   3   3.0%    11      row <- list(price = checked(i))
//     96  96.0%  96  96.0%    12  >   rows <- rbind(rows, row)
//                                     -> 95.0% in rbind
//                             13    }
#include "view/report_source.h"

#include <inttypes.h>

#include "base/text/utf8.h"
#include "base/text/width.h"
#include "names/syntax.h"
#include "view/amount.h"
#include "view/report_text.h"

enum {
    USUAL_FUNCTIONS = 5,
    CALLEE_SHARE = 5 * SHARE_PERCENT, // under which none is named
    CONTEXT = 2,                      // lines on each side
    TAB_STOP = 8,
    WIDEST_TEXT = 200, // in columns, even where the output has no width
    TEXT_WIDTH = 48,   // that the amounts make room for
};

// The order in which columns give their room to the text.
enum { SPARE_INCLUSIVE_AMOUNT = 1, SPARE_SELF_AMOUNT };

struct source_writer {
    const struct annotation *annotation;
    const struct report_options *options;
    struct report_source_options source;
    struct output *out;
    uint64_t least; // inclusive cost that earns a line its place
    struct source_file file;

    struct function function;
    const struct annotated_line *hottest; // of that
    size_t shown;                         // of its lines
};

// The lines that one function has in one file.
struct section {
    const struct annotated_line *begin, *end;
    bool has_text;
    VEC(uint32_t) numbers; // of the lines to show, in order
    size_t indent;         // that they all have
};

static size_t next_column(size_t column, uint32_t code)
{
    return code == '\t' ? column + TAB_STOP - column % TAB_STOP : column + width_of_code(code);
}

// Takes a character off the front. One that would reorder or break the row becomes a space.
static uint32_t next_code(struct span *text)
{
    uint32_t code = utf8_next(text);
    return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ? ' ' : code;
}

// Adds any bytes as valid and printable text, from the column `indent` on.
static void add_text(struct buf *out, struct span text, size_t indent)
{
    struct buf valid = {0};
    for (size_t column = 0; text.size && column < indent + WIDEST_TEXT;) {
        uint32_t code = next_code(&text);
        size_t end = next_column(column, code);
        if (code == '\t')
            buf_printf(&valid, "%*s", (int)(end - MIN(end, MAX(column, indent))), "");
        else if (column >= indent)
            utf8_add(&valid, code);
        column = end;
    }
    buf_add_printable(out, buf_span(&valid));
    buf_add_string(out, text.size ? "..." : "");
    buf_free(&valid);
}

// Adds a function's name as valid and printable text. A long one is left for table.h to shorten.
static void add_name(struct buf *out, struct span name)
{
    struct buf valid = {0};
    while (name.size)
        utf8_add(&valid, next_code(&name));
    buf_add_printable(out, buf_span(&valid));
    buf_free(&valid);
}

static size_t indent_of(struct span text)
{
    size_t column = 0;
    for (size_t i = 0; i < text.size && is_blank(text.data[i]); i++)
        column = next_column(column, (uint32_t)text.data[i]);
    return column;
}

static struct span text_at(const struct source_writer *w, const struct section *section,
                           uint32_t number)
{
    return section->has_text ? source_file_line(&w->file, number) : span_of("");
}

static bool earns_place(const struct source_writer *w, const struct annotated_line *line)
{
    return line == w->hottest || line->inclusive >= w->least;
}

// Context does not run on into other functions, as far as the profile shows where they are.
static bool is_context(const struct source_writer *w, const struct section *section,
                       uint32_t number)
{
    uint32_t first = section->begin->number, start = w->function.line;
    if (!section->has_text || number == 0 || number > source_file_line_count(&w->file))
        return false;
    if (number >= first && number <= section->end[-1].number)
        return true;
    if (number < start && start <= first && span_equal(w->function.file, section->begin->file))
        return false;
    return !annotation_has_line(w->annotation, section->begin->file, number);
}

// The furthest line of context in one direction that is not blank.
static uint32_t context_end(const struct source_writer *w, const struct section *section,
                            uint32_t line, bool upwards)
{
    uint32_t end = line;
    for (uint32_t step = 1; step <= CONTEXT; step++) {
        uint32_t number = upwards ? line - step : line + step;
        if (!is_context(w, section, number))
            break;
        end = text_at(w, section, number).size ? number : end;
    }
    return end;
}

static void choose_lines(const struct source_writer *w, struct section *section)
{
    uint64_t next = 0;
    for (const struct annotated_line *line = section->begin; line < section->end; line++) {
        if (!earns_place(w, line))
            continue;
        uint64_t from = context_end(w, section, line->number, true);
        // The mark of a gap would take as much room as one line.
        if (!next || from > next + section->has_text)
            next = from;
        for (uint32_t to = context_end(w, section, line->number, false); next <= to; next++)
            VEC_PUSH(section->numbers, (uint32_t)next);
    }
    section->indent = SIZE_MAX / 2;
    for (size_t i = 0; i < section->numbers.count; i++) {
        struct span text = text_at(w, section, section->numbers.at[i]);
        if (text.size)
            section->indent = MIN(section->indent, indent_of(text));
    }
}

static void add_share(const struct source_writer *w, struct buf *out, enum report_cost kind,
                      uint64_t cost)
{
    report_add_share(&w->annotation->by_line, w->options, out, kind, cost);
}

// The cells ahead of the line's number, which are empty without a `line`.
static void add_costs(const struct source_writer *w, struct table *table,
                      const struct annotated_line *line)
{
    const struct summary *summary = &w->annotation->by_line;
    if (line && line->self)
        report_add_cost(summary, w->options, table, REPORT_SELF, line->self);
    else
        buf_add_string(&table->cells, "\n\n");
    if (line)
        report_add_cost(summary, w->options, table, REPORT_INCLUSIVE, line->inclusive);
    else
        buf_add_string(&table->cells, "\n\n");
}

static void add_callee(const struct source_writer *w, struct table *table,
                       const struct annotated_line *line, size_t indent)
{
    if (line->callee_cost < share_at_least(w->annotation->by_line.event.total, CALLEE_SHARE))
        return;
    add_costs(w, table, NULL);
    buf_printf(&table->cells, "\n  %*s-> ", (int)MIN(indent, 4 * (size_t)TAB_STOP), "");
    add_share(w, &table->cells, REPORT_INCLUSIVE, line->callee_cost);
    buf_add_string(&table->cells, " in " TABLE_NAME);
    add_name(&table->cells, line->callee);
    table_end_cell(table);
}

// `line` is NULL if the function has no cost there.
static void add_row(struct source_writer *w, struct table *table, const struct section *section,
                    uint32_t number, const struct annotated_line *line)
{
    struct span text = number ? text_at(w, section, number) : span_of("(no line)");
    size_t indent = number && text.size ? section->indent : 0;
    bool is_marked =
        line && line == w->hottest && (line->self || w->options->sort == REPORT_BY_INCLUSIVE);
    add_costs(w, table, line);
    if (number)
        buf_add_number(&table->cells, number);
    table_end_cell(table);
    buf_add_string(&table->cells, is_marked ? "> " TABLE_CODE : "  " TABLE_CODE);
    add_text(&table->cells, text, indent);
    table_end_cell(table);
    if (line)
        add_callee(w, table, line, indent_of(text) - indent);
    w->shown += line != NULL;
}

static void write_rows(struct source_writer *w, const struct section *section,
                       const struct annotated_line *lineless)
{
    struct table table = {w->options->width, .name_width = TEXT_WIDTH, .follows = true};
    report_add_cost_columns(&table, SPARE_SELF_AMOUNT, (struct table_column){"self"});
    report_add_cost_columns(&table, SPARE_INCLUSIVE_AMOUNT,
                            (struct table_column){"inclusive", .is_essential = true});
    table_add_column(&table, (struct table_column){"line"});
    table_add_column(&table, (struct table_column){"", .is_text = true});
    const struct annotated_line *line = section->begin;
    for (size_t i = 0; i < section->numbers.count; i++) {
        uint32_t number = section->numbers.at[i];
        if (i && section->has_text && number - 1 > section->numbers.at[i - 1]) {
            add_costs(w, &table, NULL);
            buf_add_string(&table.cells, "...\n\n");
        }
        while (line < section->end && line->number < number)
            line++;
        add_row(w, &table, section, number,
                line < section->end && line->number == number ? line : NULL);
    }
    if (lineless)
        add_row(w, &table, section, 0, lineless);
    table_write(&table, w->out);
}

// Says what is wrong with the file that has been loaded.
static void write_warnings(const struct source_writer *w, const struct section *section)
{
    struct span recorded = section->begin->file;
    const struct source_file *file = &w->file;
    struct buf *out = &w->out->buf;
    uint32_t count = source_file_line_count(file),
             last = name_is_known_path(recorded) ? annotation_last_line(w->annotation, recorded)
                                                 : section->end[-1].number;
    if (w->hottest >= section->begin && w->hottest < section->end)
        last = MAX(last, w->hottest->number);
    if (file->is_missing)
        buf_printf(out, "the file is missing; %s\n",
                   w->source.folders.count ? "it is not under any --source-dir either"
                                           : "give --source-dir to say where it is");
    else if (file->fault)
        buf_printf(out, "cannot read the file: %s\n", file->fault);
    else if (count < last)
        buf_printf(out,
                   "the file is shorter than the one profiled: it has %" PRIu32
                   " line%s, and the profile has line %" PRIu32 "\n",
                   count, plural(count), last);
    time_t profiled = w->source.profile_time, built = source_object_time(w->function.object);
    const char *older = profiled && file->changed > profiled ? "profile"
                        : built && file->changed > built     ? "program"
                                                             : NULL;
    if (!file->fault && older)
        buf_printf(out, "the file is newer than the %s, so its lines may have moved\n", older);
}

// Writes the path with any warnings, and says whether there is text to show.
static bool open_file(struct source_writer *w, const struct section *section)
{
    struct span recorded = section->begin->file;
    struct buf guess = {0}, *out = &w->out->buf;
    bool is_named = name_is_known_path(recorded);
    if (!is_named)
        name_add_java_file(&guess, w->function.name);
    bool is_tried = is_named || guess.size;
    if (is_tried)
        source_file_load(&w->file, is_named ? recorded : buf_span(&guess), w->source.folders);
    buf_free(&guess);
    if (!is_tried) {
        buf_add_string(out, "the profile names no file\n");
        return false;
    }
    add_text(out, buf_span(&w->file.path), 0);
    buf_add_string(out, is_named ? "\n"
                                 : " (guessed from the class, since the profile names no file)\n");
    write_warnings(w, section);
    return !w->file.fault;
}

static void write_section(struct source_writer *w, const struct annotated_line *begin,
                          const struct annotated_line *end)
{
    const struct annotated_line *first = begin, *lineless = begin->number ? NULL : begin;
    while (first < end && !earns_place(w, first))
        first++;
    if (first == end)
        return;
    struct section section = {begin + (lineless != NULL), end};
    if (section.begin < end) {
        section.has_text = open_file(w, &section);
        choose_lines(w, &section);
    } else if (name_is_known_path(begin->file) || name_is_known_path(w->function.object)) {
        add_text(&w->out->buf, name_is_known_path(begin->file) ? begin->file : w->function.object,
                 0);
        buf_add_char(&w->out->buf, '\n');
    }
    write_rows(w, &section, lineless);
    free(section.numbers.at);
}

// Writes the section that has the hottest line, or else all the others.
static void write_sections(struct source_writer *w, const struct annotated_line *begin,
                           const struct annotated_line *end, bool hottest)
{
    for (const struct annotated_line *next = begin; begin < end; begin = next) {
        while (next < end && span_equal(next->file, begin->file))
            next++;
        if (hottest == (w->hottest >= begin && w->hottest < next))
            write_section(w, begin, next);
    }
}

static bool is_hotter(const struct annotated_line *a, const struct annotated_line *b,
                      enum report_sort sort)
{
    if (a->self != b->self && (sort != REPORT_BY_INCLUSIVE || a->inclusive == b->inclusive))
        return a->self > b->self;
    return a->inclusive > b->inclusive;
}

static void write_title(const struct source_writer *w, struct summary_function costs)
{
    struct buf name = {0}, shares = {0};
    buf_add_string(&shares, ": ");
    add_share(w, &shares, REPORT_SELF, costs.self);
    buf_add_string(&shares, " self, ");
    add_share(w, &shares, REPORT_INCLUSIVE, costs.inclusive);
    buf_add_string(&shares, " inclusive");
    add_name(&name, w->function.name);
    size_t width = w->options->width;
    buf_add_char(&w->out->buf, '\n');
    table_add_name(&w->out->buf, buf_span(&name),
                   width ? width - MIN(width, shares.size) : SIZE_MAX);
    buf_printf(&w->out->buf, "%s\n", buf_string(&shares));
    buf_free(&name);
    buf_free(&shares);
}

static void write_rest(struct buf *out, size_t more, const char *what, const char *option)
{
    if (!more)
        return;
    buf_add_string(out, "... and ");
    amount_add_count(out, more);
    buf_printf(out, " %s%s; %s 0 shows all\n", what, plural(more), option);
}

static void write_function(struct source_writer *w, uint32_t id)
{
    const struct annotation *annotation = w->annotation;
    const struct annotated_line *begin = &annotation->lines.at[annotation->functions.start[id]],
                                *end = &annotation->lines.at[annotation->functions.start[id + 1]];
    w->function = summary_identity(&annotation->by_function, id);
    w->shown = 0;
    w->hottest = begin;
    for (const struct annotated_line *line = begin; line < end; line++)
        w->hottest = is_hotter(line, w->hottest, w->options->sort) ? line : w->hottest;
    write_title(w, annotation->by_function.functions.at[id]);
    write_sections(w, begin, end, true);
    write_sections(w, begin, end, false);
    if (w->hottest->self && span_ends(w->hottest->file, ".php") &&
        w->hottest->number == w->function.line)
        buf_add_string(
            &w->out->buf,
            "Xdebug records all of a function's self cost at the function's first line\n");
    size_t more = (size_t)(end - begin) - w->shown;
    write_rest(&w->out->buf, more, "cheaper line", "--min");
}

bool report_write_source(const struct annotation *annotation, const struct report_options *options,
                         struct report_source_options source_options, struct output *out)
{
    const struct summary *functions = &annotation->by_function;
    bool is_overview = options->top == REPORT_TOP_UNSET && !options->pattern;
    if (source_options.share == REPORT_SHARE_UNSET)
        source_options.share = options->pattern || options->top == 0 ? 0 : ANNOTATION_LEAST_SHARE;
    struct source_writer w = {annotation, options, source_options, out,
                              share_at_least(functions->event.total, source_options.share)};
    struct report_options order = *options;
    order.top = is_overview ? USUAL_FUNCTIONS : options->top;
    struct report report;
    bool ok = report_make(&report, functions, &order);
    if (ok) {
        report_write_heading(&annotation->by_line, options, out);
        size_t more = report.matches;
        for (size_t i = 0; i < report.functions.count; i++) {
            uint32_t id = report.functions.at[i];
            if (i == 0 || !is_overview || functions->functions.at[id].inclusive >= w.least) {
                write_function(&w, id);
                more--;
            }
        }
        buf_add_string(&out->buf, more ? "\n" : "");
        write_rest(&out->buf, more, "more function", "--top");
    }
    report_free(&report);
    source_file_free(&w.file);
    return ok;
}
