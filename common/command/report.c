#include "command/report.h"

#include "command/options.h"
#include "demangle/lean/symbol.h"
#include "demangle/nim/symbol.h"
#include "format/callgrind/read.h"
#include "stacks/transform/lines.h"
#include "stacks/transform/operation.h"
#include "stacks/transform/shape.h"
#include "summary/from_stacks.h"
#include "view/report_source.h"
#include "view/report_tree.h"
#include "view/report_write.h"

struct report_job {
    struct cli_words files;
    struct load_options load;
    struct report_options report;
    struct report_tree_options outline;
    struct cli_words source_folders;
    bool as_tree, as_source;
    const char *tool;
};

static bool is_plain_in_shell(char c)
{
    return is_symbol_char(c) || span_index(span_of("+,-./:@"), c) != SPAN_NONE;
}

// Adds `before` and then a word, quoted for the shell if it must be.
static void add_word(struct buf *out, const char *before, struct span word)
{
    struct span rest = word;
    span_skip_while(&rest, is_plain_in_shell);
    const char *quote = rest.size ? "'" : "";
    buf_printf(out, "%s%s", before, quote);
    while (span_index(word, '\'') != SPAN_NONE) {
        buf_add_printable(out, span_split(&word, '\''));
        buf_add_string(out, "'\\''");
    }
    buf_add_printable(out, word);
    buf_add_string(out, quote);
}

// Whether the same file names would give the same input again.
static bool can_reread(struct cli_words files)
{
    for (size_t i = 0; i < files.count; i++)
        if (strcmp(files.at[i], "-") == 0 || span_starts(span_of(files.at[i]), "/dev/"))
            return false;
    return files.count > 0;
}

// The `advise` of report_options. The command has the options that decide what the rows are.
static void advise(const void *context, const struct runtime *runtime, struct buf *out)
{
    const struct report_job *job = context;
    bool rereads = can_reread(job->files);
    buf_printf(out, "%s:\n  collapsed-filter --hide-runtime %s", rereads ? "run" : "pipe into",
               runtime->name);
    if (job->load.format)
        add_word(out, " --format ", span_of(job->load.format->name));
    if (job->load.read.event)
        add_word(out, " --event ", span_of(job->load.read.event));
    if (unit_is_known(job->load.read.unit)) {
        struct buf unit = {0};
        unit_add(&unit, job->load.read.unit);
        add_word(out, " --unit ", buf_span(&unit));
        buf_free(&unit);
    }
    for (size_t i = 0; rereads && i < job->files.count; i++)
        add_word(out, job->files.at[i][0] == '-' ? " ./" : " ", span_of(job->files.at[i]));
    buf_printf(out, " | %s%s%s%s\n", job->tool, job->as_tree ? " --tree" : "",
               job->outline.lines ? " --lines" : "",
               !job->as_tree && job->report.sort == REPORT_BY_INCLUSIVE ? " --sort inclusive" : "");
}

static bool load_lines(const struct report_job *job, struct stack_tree *tree)
{
    if (!load_stacks(job->files, &job->load, tree) || !stack_tree_check_weight(tree))
        return false;
    stack_lines_assign(tree);
    return true;
}

static bool write_source(const struct report_job *job, struct stack_tree *tree, struct output *out)
{
    struct annotation annotation = {0};
    bool ok =
        source_check_folders(job->source_folders) && load_lines(job, tree) &&
        annotation_make(&annotation, tree, job->report.pattern) &&
        report_write_source(&annotation, &job->report,
                            (struct report_source_options){job->outline.share, job->source_folders,
                                                           source_profile_time(job->files)},
                            out);
    annotation_free(&annotation);
    return ok;
}

static bool write_table(const struct report_job *job, struct stack_tree *tree,
                        struct summary *summary, struct output *out)
{
    summary->options = (struct summary_options){.without_links = !report_needs_links(&job->report),
                                                .by_line = job->outline.lines,
                                                .pattern = job->report.pattern};
    bool ok = job->outline.lines ? load_lines(job, tree) && stack_lines_keep(tree) &&
                                       summarize_stacks(summary, tree)
                                 : load_summary(job->files, &job->load, summary);
    return ok && report_write(summary, &job->report, out);
}

static bool write_tree(const struct report_job *job, struct stack_tree *tree,
                       struct summary *summary, struct output *out)
{
    struct stack_operation from = {STACK_OPERATION_FROM, "function", job->report.pattern};
    summary->options.without_links = true;
    if (!load_stacks(job->files, &job->load, tree) || !stack_tree_check_weight(tree) ||
        (job->report.pattern && !stack_operation_apply(tree, from)) ||
        !summarize_stacks(summary, tree))
        return false;
    if (!job->outline.lines)
        stack_shape_merge_lines(tree);
    report_write_tree(tree, summary, &job->report, job->outline, out);
    return true;
}

static void check_options(const struct report_job *job, int sort)
{
    bool as_table = !job->as_tree && !job->as_source;
    if (job->as_tree && job->as_source)
        diag_exit(
            EXIT_USAGE,
            "give --tree or --source, not both; for a tree with line numbers, use --tree --lines");
    if (job->as_tree && job->report.json)
        diag_exit(EXIT_USAGE, "give --tree or --json, not both; for a tree that a script can read, "
                              "use collapsed-filter --prune");
    if (job->as_source && job->report.json)
        diag_exit(
            EXIT_USAGE,
            "give --source or --json, not both; for the same figures as JSON, use --lines --json");
    if (!job->as_source && job->source_folders.count)
        diag_exit(EXIT_USAGE, "--source-dir needs --source");
    if (as_table && job->outline.share != REPORT_SHARE_UNSET)
        diag_exit(EXIT_USAGE, "--min needs --tree or --source; to shorten a table, use --top");
    if (!as_table && sort == REPORT_BY_CALLS)
        diag_exit(EXIT_USAGE, "cannot sort by calls with %s; sort by self, inclusive or name",
                  job->as_tree ? "--tree" : "--source");
}

static void parse_options(struct report_job *job, struct cli_command command, int argc, char **argv)
{
    int sort = -1;
    const struct cli_option options[] = {
        {'f', "function", "PATTERN", "show matching functions, their callers and callees",
         .text = &job->report.pattern},
        {'l', "lines", NULL, "show a row for each source line", .flag = &job->outline.lines},
        {0, "source", NULL, "show source code with the cost of each line", .flag = &job->as_source},
        {'D', "source-dir", "DIR", "also look for source files in DIR (repeatable)",
         .list = &job->source_folders},
        {'t', "tree", NULL, "show the call tree, from its roots or --function",
         .flag = &job->as_tree},
        {'m', "min", "N%", "with --tree or --source, hide what costs less",
         .number = &job->outline.share, .most = 100, .decimals = SHARE_DECIMALS},
        {'s', "sort", "self|inclusive|calls|name",
         "sort by this (default: self; --tree: inclusive)", .choice = &sort},
        REPORT_TOP_OPTION(job->report),
        {'p', "percent", NULL, "show only percentages, with two decimals",
         .flag = &job->report.percent},
        REPORT_RAW_OPTION(job->report),
        {'H', "headers", NULL, "show all header lines of the profile",
         .flag = &job->report.headers},
        REPORT_JSON_OPTION(job->report),
        {0},
    };
    command.options = options;
    job->files = command_parse(command, &job->load, false, argc, argv);
    check_options(job, sort);
    job->report.by_line = job->outline.lines |= job->as_source;
    job->report.sort = sort >= 0      ? (enum report_sort)sort
                       : job->as_tree ? REPORT_BY_INCLUSIVE
                                      : REPORT_BY_SELF;
    // A table of functions shows the line of each call.
    job->load.read.lines =
        job->outline.lines || (!job->as_tree && report_needs_links(&job->report));
    job->load.read.by_label = job->outline.lines;
    job->load.lines_of_calls = !job->outline.lines;
    job->load.read.calls = !job->as_tree && !job->outline.lines;
}

int command_report(struct cli_command command, bool keeps_symbols, int argc, char **argv)
{
    struct lean_demangler lean = {0};
    struct nim_demangler nim = {0};
    struct scanner scanner = {{lean_language(&lean), nim_language(&nim)}};
    struct report_job job = {.load = {.fallback = keeps_symbols ? &callgrind_format : NULL,
                                      .mangled = keeps_symbols,
                                      .merges_tiers = true},
                             .report = {.top = REPORT_TOP_UNSET,
                                        .width = keeps_symbols ? 0 : output_width(),
                                        .demangle = scanner_rewrite,
                                        .demangler = &scanner,
                                        .advise = advise,
                                        .adviser = &job},
                             .outline = {REPORT_SHARE_UNSET},
                             .tool = command.name};
    parse_options(&job, command, argc, argv);

    struct stack_tree tree = stack_tree_make();
    struct summary summary = {0};
    struct output out = output_open(OUTPUT_TEXT);
    bool ok = job.as_source ? write_source(&job, &tree, &out)
                            : (job.as_tree ? write_tree : write_table)(&job, &tree, &summary, &out);
    free(job.source_folders.at);
    summary_free(&summary);
    stack_tree_free(&tree);
    lean_demangler_free(&lean);
    return output_close(&out, ok);
}
