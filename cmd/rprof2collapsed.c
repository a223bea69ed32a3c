#include "base/cli.h"
#include "format/collapsed/write.h"
#include "format/rprof/read.h"

int main(int argc, char **argv)
{
    struct stack_tree tree = stack_tree_make();
    struct rprof_reader reader = {&tree};
    int weight = RPROF_DEFAULT;
    struct collapsed_options collapsed = {0};
    const struct cli_option options[] = {
        {'w', "weight", "samples|time|memory", "count samples, microseconds or bytes",
         .choice = &weight},
        {'l', "lines", NULL, "write frames as 'name (file:line)'", .flag = &reader.lines},
        {'p', "plain-names", NULL, "write '.' as '_', and <GC> as gc", .flag = &reader.plain_names},
        COLLAPSED_BUDGET_OPTION(collapsed, "no limit"),
        COLLAPSED_HEADER_OPTION(collapsed),
        {0},
    };
    const struct cli_command command = {
        "rprof2collapsed", "[file ...]", "Turn R's Rprof and Rprofmem files into collapsed stacks.",
        "rprof2collapsed --lines Rprof.out | collapsed2pprof > profile.pb.gz", options};
    struct cli_words files = cli_parse(&command, argc, argv);
    reader.weight = (enum rprof_weight)weight;

    struct output out = output_open(OUTPUT_TEXT);
    bool ok =
        cli_read_files(files, rprof_read, &reader) && collapsed_write(&tree, &collapsed, &out);
    stack_tree_free(&tree);
    return output_close(&out, ok);
}
