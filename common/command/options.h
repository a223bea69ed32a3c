// The options of every tool that reads all formats.
#ifndef COMMAND_OPTIONS_H
#define COMMAND_OPTIONS_H

#include "load/load.h"

// As cli_parse, with --event, --list-events, --format, --mangled and --unit, which set `load`.
// Exits after --list-events too. A tool that is `for_times` checks --unit as unit_of_option says.
struct cli_words command_parse(struct cli_command command, struct load_options *load,
                               bool for_times, int argc, char **argv);

// Prints the names of the events, and returns the exit status.
int command_list_events(struct cli_words files, const struct load_options *load);

#endif
