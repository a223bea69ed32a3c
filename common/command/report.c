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
};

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
        diag_exit(EXIT_USAGE, "give --tree or --source, not both; --tree --lines shows lines");
    if (job->as_tree && job->report.json)
        diag_exit(EXIT_USAGE,
                  "give --tree or --json, not both; collapsed-filter --prune gives a tree as data");
    if (job->as_source && job->report.json)
        diag_exit(EXIT_USAGE,
                  "give --source or --json, not both; --lines --json has the same figures");
    if (!job->as_source && job->source_folders.count)
        diag_exit(EXIT_USAGE, "--source-dir goes with --source");
    if (as_table && job->outline.share != REPORT_SHARE_UNSET)
        diag_exit(EXIT_USAGE, "--min goes with --tree or --source; --top bounds a table");
    if (!as_table && sort == REPORT_BY_CALLS)
        diag_exit(EXIT_USAGE, "the %s shows no calls to sort by; give self, inclusive or name",
                  job->as_tree ? "tree" : "source");
}

static void parse_options(struct report_job *job, struct cli_command command, int argc, char **argv)
{
    int sort = -1;
    const struct cli_option options[] = {
        {'f', "function", "PATTERN", "show these functions, with callers and callees",
         .text = &job->report.pattern},
        {'l', "lines", NULL, "show source lines in place of functions",
         .flag = &job->outline.lines},
        {'S', "source", NULL, "show the costliest functions' source, with its costs",
         .flag = &job->as_source},
        {'D', "source-dir", "DIR", "look for source files here too; may be repeated",
         .list = &job->source_folders},
        {'t', "tree", NULL, "show the call tree, from the top or from --function",
         .flag = &job->as_tree},
        {'m', "min", "N%", "in the tree or the source, go down to this share",
         .number = &job->outline.share, .most = 100, .decimals = SHARE_DECIMALS},
        {'s', "sort", "self|inclusive|calls|name",
         "the order (default: self; in the tree, inclusive)", .choice = &sort},
        REPORT_TOP_OPTION(job->report),
        {'p', "percent", NULL, "show costs in percent of the total", .flag = &job->report.percent},
        REPORT_RAW_OPTION(job->report),
        {'H', "headers", NULL, "show all the profile's headers", .flag = &job->report.headers},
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
                                        .demangler = &scanner},
                             .outline = {REPORT_SHARE_UNSET}};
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
