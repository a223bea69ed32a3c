#include "base/cli.h"
#include "base/limit.h"
#include "format/collapsed/read.h"
#include "format/nps/write.h"

int main(int argc, char **argv)
{
    struct nps_options nps = {.max_depth = 2000};
    const char *unit = NULL;
    int threads = STACK_THREADS_TID;
    const struct cli_option options[] = {
        COLLAPSED_UNIT_OPTION(&unit),
        {'t', "threads", "tid|first|none", "the first frames that are threads (default: tid)",
         .choice = &threads},
        {'d', "max-depth", "N", "shorten stacks to N frames (default 2000)",
         .number = &nps.max_depth, .least = 3, .most = LIMIT_DEPTH},
        {0},
    };
    const struct cli_command command = {
        "collapsed2nps", "[file ...]",
        "Turn collapsed stacks into a snapshot for VisualVM. With no unit, 1 is 1 ms.",
        "cg2collapsed --header cachegrind.out.1 | collapsed2nps > x.nps", options};
    struct cli_words files = cli_parse(&command, argc, argv);
    nps.threads = (enum stack_threads)threads;
    nps.timestamp = cli_timestamp();

    struct stack_tree tree = stack_tree_make();
    struct collapsed_reader reader = {&tree, unit_of_option(unit, true)};
    struct output out = output_open(OUTPUT_BINARY);
    bool ok = cli_read_files(files, collapsed_read, &reader) && nps_write(&tree, &nps, &out);
    stack_tree_free(&tree);
    return output_close(&out, ok);
}
