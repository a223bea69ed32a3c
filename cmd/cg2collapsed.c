#include "base/cli.h"
#include "format/callgrind/read.h"
#include "format/collapsed/write.h"
#include "graph/unfold.h"

int main(int argc, char **argv)
{
    struct stack_tree tree = stack_tree_make();
    struct unfolding unfolding = {.tree = &tree};
    struct callgrind_reader reader = {.context = &unfolding};
    struct collapsed_options collapsed = {.budget = 100000000};
    bool list_events = false;
    const struct cli_option options[] = {
        {'e', "event", "NAME", "count this event (default: the first)", .text = &reader.event},
        {'l', "list-events", NULL, "print the events, and no stacks", .flag = &list_events},
        {'t', "threads", NULL, "begin each stack with its thread", .flag = &unfolding.threads},
        {'p', "processes", NULL, "begin each stack with its process", .flag = &unfolding.processes},
        {'f', "files", NULL, "write frames as 'name (file:line)'", .flag = &unfolding.files},
        {'L', "lines", NULL, "write calling frames so, with the line of the call",
         .flag = &unfolding.lines},
        COLLAPSED_BUDGET_OPTION(collapsed, "100"),
        COLLAPSED_HEADER_OPTION(collapsed),
        {0},
    };
    const struct cli_command command = {
        "cg2collapsed", "[file ...]",
        "Turn callgrind profiles (cg-record, Valgrind, Xdebug, ...) into collapsed stacks.",
        "valgrind --tool=callgrind --callgrind-out-file=/dev/stdout ./prog | cg2collapsed",
        options};
    struct cli_words files = cli_parse(&command, argc, argv);
    unfolding.budget = collapsed.budget;
    collapsed.threads = unfolding.processes ? STACK_THREADS_FIRST : STACK_THREADS_TID;
    reader.take = list_events ? NULL : unfold_graph;

    struct output out = output_open(OUTPUT_TEXT);
    bool ok = cli_read_files(files, callgrind_read, &reader);
    if (ok && list_events) {
        for (uint32_t i = 0; i < intern_count(&reader.events); i++)
            buf_printf(&out.buf, "%s\n", intern_get(&reader.events, i).data);
    } else if (ok) {
        ok = unfold_finish(&unfolding) && collapsed_write(&tree, &collapsed, &out);
    }
    unfold_free(&unfolding);
    callgrind_reader_free(&reader);
    stack_tree_free(&tree);
    return output_close(&out, ok);
}
