#include "base/cli.h"
#include "format/collapsed/read.h"
#include "format/collapsed/write.h"
#include "summary/gate.h"
#include "view/difference_json.h"
#include "view/difference_text.h"

struct job {
    struct unit unit;
    struct difference difference;
    struct gate gate;
    struct report_options report;
    bool stacks, header;
};

static bool compare(struct job *job, const char **files, struct stack_tree trees[2])
{
    // Cost that damage has taken from a profile would pass for a gain.
    if (job->gate.limits.count)
        diag_make_strict("the limits were not checked, since that takes two sound profiles");
    const char *names[2];
    for (int side = DIFFERENCE_OLD; side <= DIFFERENCE_NEW; side++) {
        names[side] = input_name(files[side]);
        struct collapsed_reader reader = {&trees[side], job->unit};
        if (!cli_read_files((struct cli_words){&files[side], 1}, collapsed_read, &reader))
            return false;
    }
    if (!difference_make(&job->difference, trees, names) || !diag_flush())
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
    if (job->stacks)
        collapsed_write_differential(trees, difference_scaler(&job->difference), job->header, out);
    else
        difference_write_text(&job->difference, &job->report, out);
    return true;
}

// Returns the two files.
static const char **parse_options(struct job *job, int argc, char **argv)
{
    struct cli_words limits = {0};
    const char *unit = NULL, *least = "0";
    int sort = REPORT_BY_SELF;
    const struct cli_option options[] = {
        {'l', "limit", "AMOUNT[%][:PATTERN]", "exit 3 if the total, or a function, grew by more",
         .list = &limits},
        {'m', "min-change", "AMOUNT[%]", "ignore smaller changes; % is of the old total",
         .text = &least},
        {'S', "scale", NULL, "scale NEW to the total of OLD", .flag = &job->difference.scaled},
        {'s', "sort", "self|inclusive", "whose change orders the rows (default: self)",
         .choice = &sort},
        REPORT_TOP_OPTION(job->report),
        REPORT_RAW_OPTION(job->report),
        REPORT_JSON_OPTION(job->report),
        {'t', "stacks", NULL, "write 'stack OLD NEW' lines, for a flame graph",
         .flag = &job->stacks},
        COLLAPSED_HEADER_OPTION(*job),
        COLLAPSED_UNIT_OPTION(&unit),
        {0},
    };
    const struct cli_command command = {
        "collapsed-diff", "OLD NEW",
        "Compare two files of collapsed stacks, and fail if cost has grown.",
        "collapsed-diff --limit 2% --limit 10%:Shop.tax baseline.folded new.folded", options};
    struct cli_words files = cli_parse(&command, argc, argv);
    job->unit = unit_of_option(unit, false);
    if (files.count != 2 || (strcmp(files.at[0], "-") == 0 && strcmp(files.at[1], "-") == 0))
        diag_exit(EXIT_USAGE, "give two profiles, OLD and NEW, of which one may be - for stdin");
    if (job->stacks && job->report.json)
        diag_exit(EXIT_USAGE, "give --stacks or --json, not both");
    job->difference.by_inclusive = sort == REPORT_BY_INCLUSIVE;
    gate_set_least(&job->gate, least);
    for (size_t i = 0; i < limits.count; i++)
        gate_add_limit(&job->gate, limits.at[i], job->difference.scaled);
    free(limits.at);
    return files.at;
}

int main(int argc, char **argv)
{
    struct job job = {.report = {.top = REPORT_TOP_UNSET, .width = output_width()}};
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
