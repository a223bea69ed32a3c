#include "record/record.h"

int main(int argc, char **argv)
{
    struct record_options record = {.most_nodes = RECORD_USUAL_NODES};
    const struct cli_option options[] = {
        {'o', "output", "FILE", "write the profile to FILE instead of stdout",
         .text = &record.output},
        {'l', "lines", NULL, "also record source lines and inlined functions",
         .flag = &record.lines},
        {0, "heap", NULL, "also record heap allocations, the peak and leaks", .flag = &record.heap},
        {'n', "max-nodes", "N", "record at most N call tree nodes (default: 20000000)",
         .number = &record.most_nodes, .least = RECORD_LEAST_NODES, .most = RECORD_MOST_NODES},
        {0, "paused", NULL, "start paused, until the program turns counting on",
         .flag = &record.paused},
        {0},
    };
    const struct cli_command command = {
        "cg-record",
        "[--] command [argument ...]",
        "Run a command under Valgrind and write its call tree as a callgrind profile.",
        "cg-record -- ./prog | collapsed-report",
        options,
        .runs_command = true};
    return record_command(cli_parse(&command, argc, argv), &record);
}
