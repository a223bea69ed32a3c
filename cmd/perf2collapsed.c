#include "command/convert.h"
#include "format/perf/read.h"

int main(int argc, char **argv)
{
    struct load_options load = converter_for(&perf_format);
    struct collapsed_options collapsed = {0};
    int weight = 0;
    const struct cli_option options[] = {
        {'e', "event", "NAME", "count this event (default: the first)", .text = &load.read.event},
        {'w', "weight", "period|samples", "count events or nanoseconds, or samples",
         .choice = &weight},
        {'t', "threads", NULL, "begin each stack with '[command tid=N]'",
         .flag = &collapsed.labels.threads},
        {'l', "lines", NULL, "add the source file and line to each frame",
         .flag = &collapsed.labels.lines},
        {'m', "mark", NULL, "end kernel frames in _[k], JIT frames in _[j]",
         .flag = &load.read.marked},
        COLLAPSED_BUDGET_OPTION(collapsed, "no limit"),
        COLLAPSED_HEADER_OPTIONS(collapsed),
        {0},
    };
    const struct cli_command command = {
        "perf2collapsed", "[file ...]", "Turn the text of perf script into collapsed stacks.",
        "perf script | perf2collapsed | lean-demangle | collapsed2svg > profile.svg", options};
    struct cli_words files = cli_parse(&command, argc, argv);
    load.read.by_samples = weight == 1;
    return command_convert(files, load, &collapsed);
}
