#include "command/convert.h"
#include "format/perf/read.h"

int main(int argc, char **argv)
{
    struct load_options load = converter_for(&perf_format);
    struct collapsed_options collapsed = {0};
    int weight = 0;
    const struct cli_option options[] = {
        {'e', "event", "NAME", "use this event (default: the first)", .text = &load.read.event},
        {'w', "weight", "period|samples", "add up the samples' periods (default), or count them",
         .choice = &weight},
        {'t', "threads", NULL, "add the thread as the first frame of each stack",
         .flag = &collapsed.labels.threads},
        {'l', "lines", NULL, "add the source file and line to each frame",
         .flag = &collapsed.labels.lines},
        {'m', "mark", NULL, "add _[k] to kernel frames and _[j] to JIT frames",
         .flag = &load.read.marked},
        COLLAPSED_BUDGET_OPTION(collapsed, "no limit"),
        COLLAPSED_HEADER_OPTIONS(collapsed),
        {0},
    };
    const struct cli_command command = {
        "perf2collapsed", "[file ...]", "Convert the output of perf script to collapsed stacks.",
        "perf script | perf2collapsed | lean-demangle | collapsed2svg > profile.svg", options};
    struct cli_words files = cli_parse(&command, argc, argv);
    load.read.by_samples = weight == 1;
    return command_convert(files, load, &collapsed);
}
