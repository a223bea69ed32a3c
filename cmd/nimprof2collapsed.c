#include "command/convert.h"
#include "format/nimprof/read.h"

int main(int argc, char **argv)
{
    struct load_options load = converter_for(&nimprof_format);
    struct collapsed_options collapsed = {0};
    const struct cli_option options[] = {
        {'m', "modules", NULL, "add the module to each frame, as 'name [module]'",
         .flag = &load.read.modules},
        COLLAPSED_BUDGET_OPTION(collapsed, "no limit"),
        COLLAPSED_HEADER_OPTIONS(collapsed),
        {0},
    };
    const struct cli_command command = {
        "nimprof2collapsed", "[file ...]",
        "Convert the output of Nim's nimprof to collapsed stacks.",
        "nimprof2collapsed profile_results.txt | collapsed2svg > profile.svg", options};
    struct cli_words files = cli_parse(&command, argc, argv);
    return command_convert(files, load, &collapsed);
}
