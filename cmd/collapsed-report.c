#include "base/cli.h"
#include "format/collapsed/read.h"
#include "stacks/transform/operation.h"
#include "stacks/transform/shape.h"
#include "summary/from_stacks.h"
#include "view/report_tree.h"
#include "view/report_write.h"

static bool write_table(struct stack_tree *tree, const struct report_options *report, bool lines,
                        struct output *out)
{
    struct summary summary = {
        .without_links = !report_needs_links(report), .by_line = lines, .pattern = report->pattern};
    bool ok = (!lines || stack_operation_keep_lines(tree)) && summarize_stacks(tree, &summary) &&
              report_write(&summary, report, out);
    summary_free(&summary);
    return ok;
}

static bool write_tree(struct stack_tree *tree, const struct report_options *report,
                       struct report_tree_options options, struct output *out)
{
    struct stack_operation from = {STACK_OPERATION_FROM, "function", report->pattern};
    struct summary summary = {.without_links = true};
    bool ok =
        (!report->pattern || stack_operation_apply(tree, from)) && summarize_stacks(tree, &summary);
    if (ok && !options.lines)
        stack_shape_merge_lines(tree);
    if (ok)
        report_write_tree(tree, &summary, report, options, out);
    summary_free(&summary);
    return ok;
}

int main(int argc, char **argv)
{
    static const enum report_sort sorts[] = {REPORT_BY_SELF, REPORT_BY_INCLUSIVE, REPORT_BY_NAME};
    struct report_options report = {.top = REPORT_TOP_UNSET, .width = output_width()};
    struct report_tree_options outline = {REPORT_SHARE_UNSET};
    const char *unit = NULL;
    int sort = -1;
    bool as_tree = false;
    const struct cli_option options[] = {
        REPORT_FUNCTION_OPTION(report),
        {'l', "lines", NULL, "show source lines in place of functions", .flag = &outline.lines},
        {'t', "tree", NULL, "show the call tree, from the top or from --function",
         .flag = &as_tree},
        {'m', "min", "N%", "of the tree, show calls down to this share", .number = &outline.share,
         .most = 100, .decimals = SHARE_DECIMALS},
        {'s', "sort", "self|inclusive|name", "the order (default: self; in the tree, inclusive)",
         .choice = &sort},
        REPORT_TOP_OPTION(report),
        REPORT_PERCENT_OPTION(report),
        REPORT_RAW_OPTION(report),
        REPORT_JSON_OPTION(report),
        COLLAPSED_UNIT_OPTION(&unit),
        {0},
    };
    const struct cli_command command = {
        "collapsed-report", "[file ...]",
        "Sum collapsed stacks by function or by line, or show their tree.",
        "rprof2collapsed --header --lines -w time Rprof.out | collapsed-report --lines", options};
    struct cli_words files = cli_parse(&command, argc, argv);
    if (as_tree && report.json)
        diag_exit(EXIT_USAGE,
                  "give --tree or --json, not both; collapsed-filter --prune gives a tree as data");
    if (!as_tree && outline.share != REPORT_SHARE_UNSET)
        diag_exit(EXIT_USAGE, "--min goes with --tree; --top bounds a table");
    report.sort = sort >= 0 ? sorts[sort] : as_tree ? REPORT_BY_INCLUSIVE : REPORT_BY_SELF;

    struct stack_tree tree = stack_tree_make();
    struct collapsed_reader reader = {&tree, unit_of_option(unit, false)};
    struct output out = output_open(OUTPUT_TEXT);
    bool ok = cli_read_files(files, collapsed_read, &reader) && stack_tree_check_weight(&tree) &&
              (as_tree ? write_tree(&tree, &report, outline, &out)
                       : write_table(&tree, &report, outline.lines, &out));
    stack_tree_free(&tree);
    return output_close(&out, ok);
}
