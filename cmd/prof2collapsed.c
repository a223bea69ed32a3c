#include "command/convert.h"
#include "command/options.h"

int main(int argc, char **argv)
{
    struct load_options load = {0};
    struct collapsed_options collapsed = {.budget = UNFOLD_USUAL_BUDGET};
    const struct cli_option options[] = {
        CONVERT_LABEL_OPTIONS(collapsed.labels),
        COLLAPSED_BUDGET_OPTION(collapsed, "100"),
        COLLAPSED_HEADER_OPTIONS(collapsed),
        {0},
    };
    const struct cli_command command = {
        "prof2collapsed", "[file ...]",
        "Convert any supported profile to collapsed stacks, with demangled names.",
        "prof2collapsed callgrind.out.1 > profile.folded", options};
    struct cli_words files = command_parse(command, &load, false, argc, argv);
    return command_convert(files, load, &collapsed);
}
