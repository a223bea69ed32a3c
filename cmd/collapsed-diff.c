#include "command/options.h"
#include "format/collapsed/write.h"
#include "names/stable.h"
#include "stacks/transform/shape.h"
#include "summary/from_stacks.h"
#include "summary/gate.h"
#include "view/difference_json.h"
#include "view/difference_text.h"

struct job {
    struct load_options load;
    struct collapsed_options collapsed;
    struct difference difference;
    struct gate gate;
    struct report_options report;
    bool stacks;
};

// Stacks are kept only for --stacks. Otherwise a call graph is summed as it is, which is exact.
static bool load_side(const struct job *job, const char **file, struct summary *summary,
                      struct stack_tree *tree)
{
    struct cli_words files = {file, 1};
    if (!job->stacks)
        return load_summary(files, &job->load, summary);
    if (!load_stacks(files, &job->load, tree))
        return false;
    stack_shape_merge_lines(tree);
    stack_shape_relabel(tree, name_stabilize, NULL);
    return summarize_stacks(summary, tree);
}

static bool compare(struct job *job, const char **files, struct stack_tree trees[2])
{
    // Cost that damage has taken from a profile would pass for a gain.
    if (job->gate.limits.count)
        diag_make_strict("the limits were not checked, since that takes two sound profiles");
    const char *names[2];
    for (int side = DIFFERENCE_OLD; side <= DIFFERENCE_NEW; side++) {
        names[side] = input_name(files[side]);
        if (!load_side(job, &files[side], &job->difference.summaries[side], &trees[side]))
            return false;
    }
    if (!difference_make(&job->difference, names) || !diag_flush())
        return false;
    diag_make_strict(NULL);
    if (!gate_check(&job->gate, &job->difference))
        return false;
    difference_drop_under(&job->difference, job->gate.least_change);
    return true;
}

static bool show(const struct job *job, struct stack_tree trees[2], struct output *out)
{
    if (job->report.json)
        return difference_write_json(&job->difference, &job->report, out);
    if (!job->stacks) {
        difference_write_text(&job->difference, &job->report, out);
        return true;
    }
    return collapsed_write_differential(trees, difference_scaler(&job->difference), &job->collapsed,
                                        out);
}

// Returns the two files.
static const char **parse_options(struct job *job, int argc, char **argv)
{
    struct cli_words limits = {0};
    const char *least = "0";
    int sort = REPORT_BY_SELF;
    const struct cli_option options[] = {
        {'l', "limit", "AMOUNT[%][:PATTERN]", "exit 3 if the total, or a function, grew by more",
         .list = &limits},
        {'m', "min-change", "AMOUNT[%]", "ignore smaller changes; % is of the old total",
         .text = &least},
        {'S', "scale", NULL, "scale NEW to the total of OLD",
         .flag = &job->difference.options.scaled},
        {'s', "sort", "self|inclusive", "whose change orders the rows (default: self)",
         .choice = &sort},
        REPORT_TOP_OPTION(job->report),
        REPORT_RAW_OPTION(job->report),
        REPORT_JSON_OPTION(job->report),
        {'t', "stacks", NULL, "write 'stack OLD NEW' lines, for a flame graph",
         .flag = &job->stacks},
        COLLAPSED_HEADER_OPTIONS(job->collapsed),
        {0},
    };
    const struct cli_command command = {
        "collapsed-diff", "OLD NEW",
        "Compare two profiles of any format, and fail if cost has grown.",
        "collapsed-diff --limit 2% --limit 10%:Shop.tax baseline.folded new.folded", options};
    struct cli_words files = command_parse(command, &job->load, false, argc, argv);
    if (files.count != 2 || (strcmp(files.at[0], "-") == 0 && strcmp(files.at[1], "-") == 0))
        diag_exit(EXIT_USAGE, "give two profiles, OLD and NEW, of which one may be - for stdin");
    if (job->stacks && job->report.json)
        diag_exit(EXIT_USAGE, "give --stacks or --json, not both");
    job->difference.options.by_inclusive = sort == REPORT_BY_INCLUSIVE;
    gate_set_least(&job->gate, least);
    for (size_t i = 0; i < limits.count; i++)
        gate_add_limit(&job->gate, limits.at[i], job->difference.options.scaled);
    free(limits.at);
    return files.at;
}

int main(int argc, char **argv)
{
    struct job job = {.difference.summaries = {DIFFERENCE_SUMMARY, DIFFERENCE_SUMMARY},
                      .report = {.top = REPORT_TOP_UNSET, .width = output_width()}};
    const char **files = parse_options(&job, argc, argv);

    struct stack_tree trees[2] = {stack_tree_make(), stack_tree_make()};
    struct output out = output_open(OUTPUT_TEXT);
    int status = output_close(&out, compare(&job, files, trees) && show(&job, trees, &out));
    if (status == EXIT_DONE && gate_print_breaches(&job.gate))
        status = EXIT_OVER_LIMIT;
    gate_free(&job.gate);
    difference_free(&job.difference);
    stack_tree_free(&trees[DIFFERENCE_OLD]);
    stack_tree_free(&trees[DIFFERENCE_NEW]);
    return status;
}
