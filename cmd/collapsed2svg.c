#include "command/options.h"
#include "stacks/transform/budget.h"
#include "view/flame/write.h"

int main(int argc, char **argv)
{
    struct flame_options flame = FLAME_DEFAULTS;
    struct load_options load = {.merges_tiers = true};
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
        {'c', "counts", "auto|1|2", "on a line of stacks; 2 is a differential (default: auto)",
         .choice = &counts},
        {0},
    };
    const struct cli_command command = {"collapsed2svg", "[file ...]",
                                        "Draw profiles of any format as a flame graph.",
                                        "cg-record -- ./prog | collapsed2svg > prog.svg", options};
    struct cli_words files = command_parse(command, &load, false, argc, argv);
    load.read.counts = (enum read_counts)(READ_COUNTS_AUTO + counts);

    struct stack_tree tree = stack_tree_make();
    struct output out = output_open(OUTPUT_TEXT);
    bool ok = load_stacks(files, &load, &tree) && flame_write(&tree, &flame, &out);
    stack_tree_free(&tree);
    return output_close(&out, ok);
}
