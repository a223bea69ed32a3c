#include "command/report.h"

int main(int argc, char **argv)
{
    const struct cli_command command = {
        "collapsed-report", "[file ...]",
        "Show where a profile spends its cost: by function, by line, or as a call tree.",
        "cg-record -- ./prog | collapsed-report"};
    return command_report(command, false, argc, argv);
}
