#include "base/cli.h"
#include "format/collapsed/write.h"
#include "format/nimprof/read.h"

int main(int argc, char **argv)
{
    struct stack_tree tree = stack_tree_make();
    struct nimprof_reader reader = {&tree};
    struct collapsed_options collapsed = {0};
    const struct cli_option options[] = {
        {'m', "modules", NULL, "write frames as 'name [module]'", .flag = &reader.modules},
        COLLAPSED_BUDGET_OPTION(collapsed, "no limit"),
        COLLAPSED_HEADER_OPTION(collapsed),
        {0},
    };
    const struct cli_command command = {
        "nimprof2collapsed", "[file ...]", "Turn the file of Nim's nimprof into collapsed stacks.",
        "nimprof2collapsed --header profile_results.txt | collapsed2svg > profile.svg", options};
    struct cli_words files = cli_parse(&command, argc, argv);

    struct output out = output_open(OUTPUT_TEXT);
    bool ok =
        cli_read_files(files, nimprof_read, &reader) && collapsed_write(&tree, &collapsed, &out);
    stack_tree_free(&tree);
    return output_close(&out, ok);
}
