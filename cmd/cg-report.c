#include "command/report.h"

int main(int argc, char **argv)
{
    const struct cli_command command = {
        "cg-report", "[file ...]",
        "Sum profiles by function, as collapsed-report does, but keep the symbols.",
        "cg-report --percent callgrind.out.1 | lean-demangle"};
    return command_report(command, true, argc, argv);
}
