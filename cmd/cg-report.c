#include "command/report.h"

int main(int argc, char **argv)
{
    const struct cli_command command = {
        "cg-report", "[file ...]",
        "Show the tables of collapsed-report, without demangling or shortening names.",
        "cg-report callgrind.out.1 | lean-demangle"};
    return command_report(command, true, argc, argv);
}
