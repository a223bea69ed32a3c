#include "base/cli.h"
#include "format/collapsed/write.h"
#include "format/pprof/read.h"

int main(int argc, char **argv)
{
    struct stack_tree tree = stack_tree_make();
    struct pprof_reader reader = {&tree};
    struct collapsed_options collapsed = {0};
    const struct cli_option options[] = {
        {'e', "event", "NAME", "count this sample type (default: the profile's own)",
         .text = &reader.event},
        {'t', "threads", NULL, "begin each stack with its thread label", .flag = &reader.threads},
        {'l', "lines", NULL, "write frames as 'name (file:line)'", .flag = &reader.lines},
        COLLAPSED_BUDGET_OPTION(collapsed, "no limit"),
        COLLAPSED_HEADER_OPTION(collapsed),
        {0},
    };
    const struct cli_command command = {
        "pprof2collapsed", "[file ...]", "Turn pprof profiles, as of Go, into collapsed stacks.",
        "pprof2collapsed --header cpu.pprof | collapsed2svg > profile.svg", options};
    struct cli_words files = cli_parse(&command, argc, argv);

    struct output out = output_open(OUTPUT_TEXT);
    bool ok =
        cli_read_files(files, pprof_read, &reader) && collapsed_write(&tree, &collapsed, &out);
    buf_free(&reader.type);
    stack_tree_free(&tree);
    return output_close(&out, ok);
}
