#include "command/convert.h"
#include "format/nps/read.h"

int main(int argc, char **argv)
{
    struct load_options load = converter_for(&nps_format);
    struct collapsed_options collapsed = {0};
    bool cpu = false;
    const struct cli_option options[] = {
        {'t', "threads", NULL, "add the thread as the first frame of each stack",
         .flag = &collapsed.labels.threads},
        {'c', "cpu", NULL, "use CPU time instead of wall-clock time", .flag = &cpu},
        COLLAPSED_BUDGET_OPTION(collapsed, "no limit"),
        COLLAPSED_HEADER_OPTIONS(collapsed),
        {0},
    };
    const struct cli_command command = {"nps2collapsed", "[file ...]",
                                        "Convert VisualVM CPU snapshots to collapsed stacks.",
                                        "nps2collapsed snapshot.nps > profile.folded", options};
    struct cli_words files = cli_parse(&command, argc, argv);
    load.read.event = cpu ? "cpu" : NULL;
    return command_convert(files, load, &collapsed);
}
