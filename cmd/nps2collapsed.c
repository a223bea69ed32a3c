#include "base/cli.h"
#include "format/collapsed/write.h"
#include "format/nps/read.h"

int main(int argc, char **argv)
{
    struct stack_tree tree = stack_tree_make();
    struct nps_reader reader = {&tree};
    struct collapsed_options collapsed = {0};
    const struct cli_option options[] = {
        {'t', "threads", NULL, "begin each stack with its thread", .flag = &reader.threads},
        {'c', "cpu", NULL, "count CPU time, not wall time", .flag = &reader.cpu_clock},
        COLLAPSED_BUDGET_OPTION(collapsed, "no limit"),
        COLLAPSED_HEADER_OPTION(collapsed),
        {0},
    };
    const struct cli_command command = {
        "nps2collapsed", "[file ...]",
        "Turn VisualVM's CPU snapshots into collapsed stacks, in microseconds.",
        "nps2collapsed snapshot.nps | collapsed2svg > snapshot.svg", options};
    struct cli_words files = cli_parse(&command, argc, argv);

    struct output out = output_open(OUTPUT_TEXT);
    bool ok = cli_read_files(files, nps_read, &reader) && collapsed_write(&tree, &collapsed, &out);
    stack_tree_free(&tree);
    return output_close(&out, ok);
}
