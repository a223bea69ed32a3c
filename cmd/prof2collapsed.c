#include "command/convert.h"
#include "command/options.h"

int main(int argc, char **argv)
{
    struct load_options load = {0};
    struct collapsed_options collapsed = {.budget = UNFOLD_USUAL_BUDGET};
    const struct cli_option options[] = {
        {'t', "threads", NULL, "begin each stack with its thread",
         .flag = &collapsed.labels.threads},
        {'p', "processes", NULL, "begin each stack with its process",
         .flag = &collapsed.labels.processes},
        {'f', "files", NULL, "add each function's file and first line to its frames",
         .flag = &collapsed.labels.files},
        {'L', "lines", NULL, "add the file and line that each frame is at",
         .flag = &collapsed.labels.lines},
        COLLAPSED_BUDGET_OPTION(collapsed, "100"),
        COLLAPSED_HEADER_OPTIONS(collapsed),
        {0},
    };
    const struct cli_command command = {
        "prof2collapsed", "[file ...]",
        "Turn profiles of any format into collapsed stacks, with readable names.",
        "prof2collapsed callgrind.out.1 | grep tax", options};
    struct cli_words files = command_parse(command, &load, false, argc, argv);
    return command_convert(files, load, &collapsed);
}
