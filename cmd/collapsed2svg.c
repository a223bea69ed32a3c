#include "base/cli.h"
#include "format/collapsed/read.h"
#include "stacks/transform/budget.h"
#include "view/flame/write.h"

int main(int argc, char **argv)
{
    struct flame_options flame = FLAME_DEFAULTS;
    const char *unit = NULL;
    int counts = 0;
    const struct cli_option options[] = {
        {'t', "title", "TEXT", "the heading", .text = &flame.title},
        {'T', "theme", FLAME_THEMES, "the colours (default: auto, as the viewer likes)",
         .choice = &flame.theme},
        {'w', "width", "PIXELS", "of the picture without its script (default: 1200)",
         .number = &flame.width, .least = FLAME_LEAST_WIDTH, .most = 100000},
        {'U', "unfold", NULL, "give every frame of a long chain a row", .flag = &flame.unfolded},
        {'s', "static", NULL, "write only the picture, with no script",
         .flag = &flame.picture_only},
        {'b', "budget", "MB", "cut the narrowest frames to fit (default: 5)",
         .number = &flame.budget, .least = 1, .most = 500, .decimals = STACK_BUDGET_DECIMALS},
        {'c', "counts", "auto|1|2", "on a line; 2 is a differential (default: auto)",
         .choice = &counts},
        COLLAPSED_UNIT_OPTION(&unit),
        {0},
    };
    const struct cli_command command = {
        "collapsed2svg", "[file ...]", "Draw collapsed stacks as a flame graph.",
        "cg-record -- ./prog | cg2collapsed | lean-demangle | collapsed2svg > prog.svg", options};
    struct cli_words files = cli_parse(&command, argc, argv);

    struct stack_tree tree = stack_tree_make();
    struct collapsed_reader reader = {&tree, unit_of_option(unit, false),
                                      (enum collapsed_counts)(COLLAPSED_GUESS + counts)};
    struct output out = output_open(OUTPUT_TEXT);
    bool ok = cli_read_files(files, collapsed_read, &reader) && flame_write(&tree, &flame, &out);
    stack_tree_free(&tree);
    return output_close(&out, ok);
}
