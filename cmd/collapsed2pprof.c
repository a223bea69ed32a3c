#include "base/cli.h"
#include "format/collapsed/read.h"
#include "format/pprof/write.h"

int main(int argc, char **argv)
{
    const char *type = "samples", *unit = "count";
    const struct cli_option options[] = {
        {'T', "type", "NAME", "what a weight measures (default: samples)", .text = &type},
        {'u', "unit", "NAME", "its unit: count (default), microseconds, bytes ...", .text = &unit},
        {0},
    };
    const struct cli_command command = {
        "collapsed2pprof", "[file ...]", "Turn collapsed stacks into a profile for pprof.",
        "rprof2collapsed --lines Rprof.out | collapsed2pprof > profile.pb.gz", options};
    struct cli_words files = cli_parse(&command, argc, argv);

    struct output out = output_open(OUTPUT_GZIP);
    struct stack_tree tree = stack_tree_make();
    bool ok = cli_read_files(files, collapsed_read, &tree) && pprof_write(&tree, type, unit, &out);
    stack_tree_free(&tree);
    return output_close(&out, ok);
}
