#include "command/options.h"
#include "stacks/transform/budget.h"
#include "summary/difference.h"
#include "view/flame/write.h"

// Makes `tree` the differential of two profiles.
static bool load_difference(const char *before, struct cli_words after,
                            const struct load_options *load, struct stack_tree *tree)
{
    const char *const names[] = {input_name(before), input_name(after.count ? after.at[0] : "-")};
    struct difference difference = {.summaries = {DIFFERENCE_SUMMARY, DIFFERENCE_SUMMARY}};
    struct load_profile profiles[] = {{stack_tree_make()}, {*tree}};
    bool ok = load_compared((struct cli_words[]){{&before, 1}, after}, 2, load, profiles,
                            difference.summaries) &&
              difference_make(&difference, names) &&
              difference_merge_stacks(
                  &difference, (struct stack_tree *[]){&profiles[0].tree, &profiles[1].tree});
    *tree = profiles[DIFFERENCE_NEW].tree;
    stack_tree_free(&profiles[DIFFERENCE_OLD].tree);
    difference_free(&difference);
    return ok;
}

int main(int argc, char **argv)
{
    struct flame_options flame = FLAME_DEFAULTS;
    struct load_options load = {.merges_tiers = true};
    const char *before = NULL;
    int counts = 0;
    const struct cli_option options[] = {
        {0, "before", "FILE", "colour the graph by the change since this profile", .text = &before},
        {'t', "title", "TEXT", "put this heading above the graph", .text = &flame.title},
        {'T', "theme", FLAME_THEMES, "choose the colours (default: follow the browser)",
         .choice = &flame.theme},
        {'w', "width", "PIXELS", "set the width when shown as an image (default: 1200)",
         .number = &flame.width, .least = FLAME_LEAST_WIDTH, .most = 100000},
        {'U', "unfold", NULL, "do not fold long chains of calls", .flag = &flame.unfolded},
        {'s', "static", NULL, "write only the image, with no script", .flag = &flame.picture_only},
        {'b', "budget", "MB", "leave out narrow frames to fit this size (default: 5)",
         .number = &flame.budget, .least = 1, .most = 500, .decimals = STACK_BUDGET_DECIMALS},
        {'c', "counts", "auto|1|2", "read this many counts a line (default: auto)",
         .choice = &counts},
        {0},
    };
    const struct cli_command command = {
        "collapsed2svg", "[file ...]",
        "Draw a profile of any format as a flame graph, in one SVG file.",
        "cg-record -- ./prog | collapsed2svg > prog.svg", options};
    struct cli_words files = command_parse(command, &load, false, argc, argv);
    if (before && counts)
        diag_exit(EXIT_USAGE, "give --before or --counts, not both");
    if (before && strcmp(before, "-") == 0 && (!files.count || strcmp(files.at[0], "-") == 0))
        diag_exit(EXIT_USAGE, "only one of the two profiles can come from stdin");
    if (!before)
        load.read.counts = (enum read_counts)(READ_COUNTS_AUTO + counts);

    struct stack_tree tree = stack_tree_make();
    struct output out = output_open(OUTPUT_TEXT);
    bool ok =
        before ? load_difference(before, files, &load, &tree) : load_stacks(files, &load, &tree);
    ok = ok && flame_write(&tree, &flame, &out);
    stack_tree_free(&tree);
    return output_close(&out, ok);
}
