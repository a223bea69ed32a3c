#include "command/convert.h"
#include "format/fxprof/read.h"

int main(int argc, char **argv)
{
    struct load_options load = converter_for(&fxprof_format);
    struct collapsed_options collapsed = {0};
    const struct cli_option options[] = {
        {'t', "threads", NULL, "add the thread as the first frame of each stack",
         .flag = &collapsed.labels.threads},
        {'l', "lines", NULL, "add the source file and line to each frame",
         .flag = &collapsed.labels.lines},
        // Scripts rely on the abbreviation --only.
        {'o', "only-threads", "PATTERN", "keep only matching threads (a glob); may be repeated",
         .list = &load.read.only},
        COLLAPSED_BUDGET_OPTION(collapsed, "no limit"),
        COLLAPSED_HEADER_OPTIONS(collapsed),
        {0},
    };
    const struct cli_command command = {
        "fxprof2collapsed", "[file ...]",
        "Convert Firefox Profiler and samply profiles to collapsed stacks.",
        "fxprof2collapsed --threads profile.json.gz | collapsed2nps > profile.nps", options};
    struct cli_words files = cli_parse(&command, argc, argv);
    int status = command_convert(files, load, &collapsed);
    free(load.read.only.at);
    return status;
}
