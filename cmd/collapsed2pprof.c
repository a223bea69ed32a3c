#include "command/options.h"
#include "format/pprof/write.h"
#include "stacks/transform/labels.h"

int main(int argc, char **argv)
{
    struct pprof_options pprof = {0};
    struct load_options load = {.read = {.threads = true, .lines = true}};
    const struct cli_option options[] = {
        {'T', "type", "NAME", "name the sample type (default: the event's name)",
         .text = &pprof.type},
        {0},
    };
    const struct cli_command command = {
        "collapsed2pprof", "[file ...]",
        "Convert profiles of any supported format to pprof's format.",
        "collapsed2pprof Rprof.out > R.pb.gz", options};
    struct cli_words files = command_parse(command, &load, false, argc, argv);
    pprof.type_from_unit = !unit_is_known(load.read.unit);

    struct stack_tree tree = stack_tree_make();
    struct output out = output_open(OUTPUT_GZIP);
    bool ok = load_stacks(files, &load, &tree);
    stack_labels_show_threads(&tree, (struct label_options){.threads = true}, false);
    ok = ok && pprof_write(&tree, &pprof, &out);
    stack_tree_free(&tree);
    return output_close(&out, ok);
}
