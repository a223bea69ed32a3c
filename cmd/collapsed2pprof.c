#include "base/cli.h"
#include "format/collapsed/read.h"
#include "format/pprof/write.h"

int main(int argc, char **argv)
{
    struct pprof_options pprof = {0};
    const char *unit = NULL;
    const struct cli_option options[] = {
        {'T', "type", "NAME", "what a weight measures (default: by its unit)", .text = &pprof.type},
        COLLAPSED_UNIT_OPTION(&unit),
        {0},
    };
    const struct cli_command command = {
        "collapsed2pprof", "[file ...]", "Turn collapsed stacks into a profile for pprof.",
        "rprof2collapsed --header -l -w time Rprof.out | collapsed2pprof > R.pb.gz", options};
    struct cli_words files = cli_parse(&command, argc, argv);
    pprof.type_from_unit = !unit;

    struct stack_tree tree = stack_tree_make();
    struct collapsed_reader reader = {&tree, unit_of_option(unit, false)};
    struct output out = output_open(OUTPUT_GZIP);
    bool ok = cli_read_files(files, collapsed_read, &reader) && pprof_write(&tree, &pprof, &out);
    stack_tree_free(&tree);
    return output_close(&out, ok);
}
