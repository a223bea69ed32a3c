#include "command/options.h"
#include "format/baseline/write.h"
#include "format/collapsed/write.h"
#include "view/difference_json.h"
#include "view/difference_markdown.h"
#include "view/difference_text.h"

struct job {
    struct cli_words files;
    struct load_options load;
    struct collapsed_options collapsed;
    struct difference difference;
    struct gate gate;
    struct report_options report;
    bool stacks, markdown, saves;
};

static bool save_baseline(struct job *job, struct load_profile *profile, struct output *out)
{
    const struct caveats *caveats = &profile->summary->caveats;
    diag_make_strict("saved no baseline, because the profile gave a warning");
    if (!load_compared(&job->files, 1, &job->load, profile, profile->summary) ||
        !gate_check_whole(caveats, NULL))
        return false;
    caveats_print(caveats);
    return baseline_write(profile->summary, out);
}

static bool compare(struct job *job, struct load_profile profiles[2])
{
    const struct cli_words files[] = {{&job->files.at[0], 1}, {&job->files.at[1], 1}};
    const char *const names[] = {input_name(job->files.at[0]), input_name(job->files.at[1])};
    // Cost that damage has taken from a profile would pass for a gain.
    if (job->gate.limits.count)
        diag_make_strict("the limits were not checked, because a profile gave a warning");
    return load_compared(files, 2, &job->load, profiles, job->difference.summaries) &&
           difference_make(&job->difference, names) && diag_flush() &&
           gate_check(&job->gate, &job->difference, names);
}

static bool show(struct job *job, struct load_profile profiles[2], struct output *out)
{
    struct difference *difference = &job->difference;
    if (job->stacks) {
        struct stack_tree *trees[] = {&profiles[0].tree, &profiles[1].tree};
        if (!difference_merge_stacks(difference, trees))
            return false;
        collapsed_write_differential(trees[DIFFERENCE_NEW], &job->collapsed, out);
        return true;
    }
    // Only JSON lists the functions that did not change.
    difference_drop_under(difference, MAX(job->gate.least_change, !job->report.json));
    if (job->report.json)
        return difference_write_json(difference, &job->gate, &job->report, out);
    (job->markdown ? difference_write_markdown : difference_write_text)(difference, &job->gate,
                                                                        &job->report, out);
    return true;
}

static void check_usage(const struct job *job, bool has_thresholds)
{
    const char **files = job->files.at;
    if (job->stacks + job->report.json + job->markdown + job->saves > 1)
        diag_exit(EXIT_USAGE, "give only one of --json, --markdown, --stacks and --save-baseline");
    if (job->saves && (has_thresholds || job->files.count > 1))
        diag_exit(EXIT_USAGE, "--save-baseline takes one profile and no limit, and writes to "
                              "stdout: collapsed-diff --save-baseline PROFILE > BASELINE");
    if (!job->saves &&
        (job->files.count != 2 || (strcmp(files[0], "-") == 0 && strcmp(files[1], "-") == 0)))
        diag_exit(EXIT_USAGE, "give two profiles, OLD and NEW; one of them may be - for stdin");
}

static void parse_options(struct job *job, int argc, char **argv)
{
    struct cli_words limits = {0};
    const char *least = NULL;
    int sort = REPORT_BY_SELF;
    const struct cli_option options[] = {
        {'B', "save-baseline", NULL, "summarize one profile, for later use as OLD",
         .flag = &job->saves},
        {'l', "limit", "AMOUNT[%][:PATTERN]", "exit 3 if the total or a function grew by more",
         .list = &limits},
        {'m', "min-change", "AMOUNT[%]", "ignore smaller changes (% of the old total)",
         .text = &least},
        {0, "ignore-new", NULL, "apply no limit to functions that are only in NEW",
         .flag = &job->gate.ignores_new},
        {'S', "scale", NULL, "scale NEW to the total of OLD",
         .flag = &job->difference.options.scaled},
        {'s', "sort", "self|inclusive", "sort by the change in this cost (default: self)",
         .choice = &sort},
        REPORT_TOP_OPTION(job->report),
        REPORT_RAW_OPTION(job->report),
        REPORT_JSON_OPTION(job->report),
        {'M', "markdown", NULL, "write Markdown, as for a pull request", .flag = &job->markdown},
        {'t', "stacks", NULL, "write 'stack OLD NEW' lines, for a flame graph",
         .flag = &job->stacks},
        COLLAPSED_HEADER_OPTIONS(job->collapsed),
        {0},
    };
    const struct cli_command command = {
        "collapsed-diff", "OLD NEW",
        "Compare two profiles function by function, and check limits on their growth.",
        "collapsed-diff --limit 2% --limit 10%:parse old.cg new.cg", options};
    job->files = command_parse(command, &job->load, false, argc, argv);
    check_usage(job, limits.count || least);
    job->difference.options.by_inclusive = sort == REPORT_BY_INCLUSIVE;
    if (least)
        gate_set_least(&job->gate, least);
    for (size_t i = 0; i < limits.count; i++)
        gate_add_limit(&job->gate, limits.at[i], job->difference.options.scaled);
    free(limits.at);
}

int main(int argc, char **argv)
{
    struct job job = {.difference.summaries = {DIFFERENCE_SUMMARY, DIFFERENCE_SUMMARY},
                      .report = {.top = REPORT_TOP_UNSET, .width = output_width()}};
    parse_options(&job, argc, argv);

    // Only --stacks needs stacks. Otherwise a call graph is summed as it is, which is exact.
    struct load_profile profiles[2];
    for (int side = DIFFERENCE_OLD; side <= DIFFERENCE_NEW; side++)
        profiles[side] = (struct load_profile){stack_tree_make(),
                                               job.stacks ? NULL : &job.difference.summaries[side]};
    struct output out = output_open(OUTPUT_TEXT);
    bool ok = job.saves ? save_baseline(&job, profiles, &out)
                        : compare(&job, profiles) && show(&job, profiles, &out);
    int status = output_close(&out, ok);
    if (status == EXIT_DONE && job.gate.exceeded) {
        verdict_print_breaches(&job.gate, &job.difference);
        status = EXIT_OVER_LIMIT;
    }
    gate_free(&job.gate);
    difference_free(&job.difference);
    stack_tree_free(&profiles[DIFFERENCE_OLD].tree);
    stack_tree_free(&profiles[DIFFERENCE_NEW].tree);
    return status;
}
