#include "command/report.h"

int main(int argc, char **argv)
{
    const struct cli_command command = {
        "collapsed-report", "[file ...]",
        "Sum any profiles by function or by line, or show their tree or source.",
        "cg-record -- ./prog | collapsed-report"};
    return command_report(command, false, argc, argv);
}
