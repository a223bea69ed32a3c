#include "command/convert.h"
#include "format/rprof/read.h"

int main(int argc, char **argv)
{
    struct load_options load = converter_for(&rprof_format);
    struct collapsed_options collapsed = {0};
    static const char *const events[] = {"samples", EVENT_TIME, "memory"};
    int weight = -1;
    const struct cli_option options[] = {
        {'w', "weight", "samples|time|memory", "weigh stacks in samples, microseconds or bytes",
         .choice = &weight},
        {'l', "lines", NULL, "add the source file and line to each frame",
         .flag = &collapsed.labels.lines},
        {'p', "plain-names", NULL, "replace '.' with '_' and <GC> with gc in names",
         .flag = &load.read.plain_names},
        COLLAPSED_BUDGET_OPTION(collapsed, "no limit"),
        COLLAPSED_HEADER_OPTIONS(collapsed),
        {0},
    };
    const struct cli_command command = {
        "rprof2collapsed", "[file ...]",
        "Convert the output of R's Rprof and Rprofmem to collapsed stacks.",
        "rprof2collapsed --lines Rprof.out | collapsed2pprof > profile.pb.gz", options};
    struct cli_words files = cli_parse(&command, argc, argv);
    load.read.event = weight < 0 ? NULL : events[weight];
    load.read.microseconds = weight >= 0;
    return command_convert(files, load, &collapsed);
}
