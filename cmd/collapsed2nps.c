#include "base/limit.h"
#include "command/options.h"
#include "format/nps/write.h"
#include "stacks/transform/labels.h"

int main(int argc, char **argv)
{
    struct nps_options nps = {.max_depth = 2000};
    struct load_options load = {0};
    int threads = STACK_THREADS_TID;
    const struct cli_option options[] = {
        {'t', "threads", "tid|first|none", "which root frames become threads (default: tid)",
         .choice = &threads},
        {'d', "max-depth", "N", "shorten deeper stacks to N frames (default: 2000)",
         .number = &nps.max_depth, .least = 3, .most = LIMIT_DEPTH},
        {0},
    };
    const struct cli_command command = {
        "collapsed2nps", "[file ...]",
        "Convert profiles of any supported format to a VisualVM snapshot.",
        "collapsed2nps cachegrind.out.1 > profile.nps", options};
    struct cli_words files = command_parse(command, &load, true, argc, argv);
    nps.threads = (enum stack_threads)threads;
    load.read.threads = nps.threads != STACK_THREADS_NONE;
    nps.timestamp = cli_timestamp();

    struct stack_tree tree = stack_tree_make();
    struct output out = output_open(OUTPUT_BINARY);
    bool ok = load_stacks(files, &load, &tree);
    stack_labels_show_threads(&tree, (struct label_options){.threads = true}, false);
    ok = ok && nps_write(&tree, &nps, &out);
    stack_tree_free(&tree);
    return output_close(&out, ok);
}
