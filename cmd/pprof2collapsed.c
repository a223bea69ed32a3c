#include "command/convert.h"
#include "format/pprof/read.h"

int main(int argc, char **argv)
{
    struct load_options load = converter_for(&pprof_format);
    struct collapsed_options collapsed = {0};
    const struct cli_option options[] = {
        {'e', "event", "NAME", "use this sample type (default: the profile's default)",
         .text = &load.read.event},
        {'t', "threads", NULL, "add the thread label as the first frame of each stack",
         .flag = &collapsed.labels.threads},
        {'l', "lines", NULL, "add the source file and line to each frame",
         .flag = &collapsed.labels.lines},
        COLLAPSED_BUDGET_OPTION(collapsed, "no limit"),
        COLLAPSED_HEADER_OPTIONS(collapsed),
        {0},
    };
    const struct cli_command command = {
        "pprof2collapsed", "[file ...]",
        "Convert pprof profiles, such as Go's, to collapsed stacks.",
        "pprof2collapsed cpu.pprof | collapsed2svg > profile.svg", options};
    struct cli_words files = cli_parse(&command, argc, argv);
    return command_convert(files, load, &collapsed);
}
