#include "command/convert.h"
#include "command/options.h"
#include "format/callgrind/read.h"

int main(int argc, char **argv)
{
    struct load_options load = converter_for(&callgrind_format);
    struct collapsed_options collapsed = {.budget = UNFOLD_USUAL_BUDGET};
    bool list_events = false;
    const struct cli_option options[] = {
        {'e', "event", "NAME", "use this event (default: the first that has a cost)",
         .text = &load.read.event},
        {'l', "list-events", NULL, "list the profile's events and exit", .flag = &list_events},
        CONVERT_LABEL_OPTIONS(collapsed.labels),
        COLLAPSED_BUDGET_OPTION(collapsed, "100"),
        COLLAPSED_HEADER_OPTIONS(collapsed),
        {0},
    };
    const struct cli_command command = {
        "cg2collapsed", "[file ...]",
        "Convert callgrind profiles (cg-record, Valgrind, Xdebug) to collapsed stacks.",
        "cg2collapsed callgrind.out.1 > profile.folded", options};
    struct cli_words files = cli_parse(&command, argc, argv);
    return list_events ? command_list_events(files, &load)
                       : command_convert(files, load, &collapsed);
}
