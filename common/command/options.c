#include "command/options.h"

#include "base/io/output.h"
#include "load/formats.h"

int command_list_events(struct cli_words files, const struct load_options *load)
{
    struct intern names = {0};
    struct output out = output_open(OUTPUT_TEXT);
    bool ok = load_event_names(files, load, &names);
    for (uint32_t i = 0; i < intern_count(&names); i++)
        buf_printf(&out.buf, "%s\n", intern_get(&names, i).data);
    intern_free(&names);
    return output_close(&out, ok);
}

struct cli_words command_parse(struct cli_command command, struct load_options *load,
                               bool for_times, int argc, char **argv)
{
    const char *format = NULL, *unit = NULL;
    bool list_events = false;
    const struct cli_option shared[] = {
        {'e', "event", "NAME", .text = &load->read.event},
        {0, "list-events", .flag = &list_events},
        {'u', "unit", "UNIT", .text = &unit},
        {0, "format", "NAME", .text = &format},
        {0, "mangled", .flag = &load->mangled},
        {0},
    };
    command.more_options = shared;
    struct cli_words files = cli_parse(&command, argc, argv);
    load->read.unit = unit_of_option(unit, for_times);
    load->format = format ? formats_find(format) : NULL;
    if (list_events)
        _Exit(command_list_events(files, load));
    return files;
}
