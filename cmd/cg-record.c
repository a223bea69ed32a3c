#include "record/record.h"

int main(int argc, char **argv)
{
    struct record_options record = {.most_nodes = RECORD_USUAL_NODES};
    const struct cli_option options[] = {
        {'o', "output", "FILE", "write the profile here, and leave stdout to the command",
         .text = &record.output},
        {'l', "lines", NULL, "record source lines, and inlined functions as frames",
         .flag = &record.lines},
        {'m', "heap", NULL, "record memory too: the events allocs, allocated, peak and leaked",
         .flag = &record.heap},
        {'n', "max-nodes", "N", "fold the stacks after the first N (default 20000000)",
         .number = &record.most_nodes, .least = RECORD_LEAST_NODES, .most = RECORD_MOST_NODES},
        {'p', "paused", NULL, "count nothing until a Callgrind client request starts it",
         .flag = &record.paused},
        {0},
    };
    const struct cli_command command = {
        "cg-record",
        "[--] command [argument ...]",
        "Run a command under Valgrind, and write its exact call tree as a callgrind profile.",
        "cg-record -- ./prog | collapsed-report",
        options,
        .runs_command = true};
    return record_command(cli_parse(&command, argc, argv), &record);
}
