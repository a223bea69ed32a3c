// The one report behind cg-report and collapsed-report.
#ifndef COMMAND_REPORT_H
#define COMMAND_REPORT_H

#include "base/cli.h"

// Gives `command` its options, runs it, and returns the exit status. A report that `keeps_symbols`
// is for a demangler to follow, so it neither demangles nor cuts names to the terminal's width.
int command_report(struct cli_command command, bool keeps_symbols, int argc, char **argv);

#endif
