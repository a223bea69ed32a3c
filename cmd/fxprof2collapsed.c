#include "base/cli.h"
#include "format/collapsed/write.h"
#include "format/fxprof/read.h"

int main(int argc, char **argv)
{
    struct stack_tree tree = stack_tree_make();
    struct fxprof_reader reader = {&tree};
    struct collapsed_options collapsed = {0};
    const struct cli_option options[] = {
        {'t', "threads", NULL, "begin each stack with its thread", .flag = &reader.threads},
        {'o', "only", "PATTERN", "keep threads of this name (* and ? work); may be repeated",
         .list = &reader.only},
        COLLAPSED_BUDGET_OPTION(collapsed, "no limit"),
        COLLAPSED_HEADER_OPTION(collapsed),
        {0},
    };
    const struct cli_command command = {
        "fxprof2collapsed", "[file ...]",
        "Turn Firefox Profiler and samply profiles into collapsed stacks.",
        "fxprof2collapsed --header -t profile.json.gz | collapsed2nps > x.nps", options};
    struct cli_words files = cli_parse(&command, argc, argv);

    struct output out = output_open(OUTPUT_TEXT);
    bool ok = cli_read_files(files, fxprof_read_stacks, &reader) &&
              fxprof_reader_finish(&reader, collapsed.header) &&
              collapsed_write(&tree, &collapsed, &out);
    fxprof_reader_free(&reader);
    stack_tree_free(&tree);
    return output_close(&out, ok);
}
