#include "base/cli.h"
#include "format/collapsed/write.h"
#include "format/perf/read.h"

int main(int argc, char **argv)
{
    struct stack_tree tree = stack_tree_make();
    struct perf_options perf = {0};
    int weight = PERF_PERIOD;
    struct collapsed_options collapsed = {.threads = STACK_THREADS_FIRST};
    const struct cli_option options[] = {
        {'e', "event", "NAME", "count this event (default: the first)", .text = &perf.event},
        {'w', "weight", "period|samples", "count events or nanoseconds, or samples",
         .choice = &weight},
        {'t', "threads", NULL, "begin each stack with '[command tid=N]'", .flag = &perf.threads},
        {'l', "lines", NULL, "write frames as 'name (file:line)'", .flag = &perf.lines},
        {'m', "mark", NULL, "end kernel frames in _[k], JIT frames in _[j]", .flag = &perf.marked},
        COLLAPSED_BUDGET_OPTION(collapsed, "no limit"),
        COLLAPSED_HEADER_OPTION(collapsed),
        {0},
    };
    const struct cli_command command = {
        "perf2collapsed", "[file ...]", "Turn the text of perf script into collapsed stacks.",
        "perf script | perf2collapsed --header | lean-demangle | collapsed2svg > profile.svg",
        options};
    struct cli_words files = cli_parse(&command, argc, argv);
    perf.weight = (enum perf_weight)weight;

    struct perf_samples samples = perf_samples_make(&tree, perf);
    struct output out = output_open(OUTPUT_TEXT);
    bool ok = cli_read_files(files, perf_read, &samples) && perf_samples_finish(&samples) &&
              collapsed_write(&tree, &collapsed, &out);
    perf_samples_free(&samples);
    stack_tree_free(&tree);
    return output_close(&out, ok);
}
