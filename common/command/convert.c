#include "command/convert.h"

int command_convert(struct cli_words files, struct load_options load,
                    const struct collapsed_options *collapsed)
{
    struct label_options labels = collapsed->labels;
    load.read.lines = load.needs_lines = labels.lines;
    load.read.threads = load.needs_threads = labels.threads || labels.processes;
    load.read.by_label = load.read.lines || load.read.threads;
    load.read.names_only = !labels.files && !labels.lines;
    load.read.budget = collapsed->budget;
    struct stack_tree tree = stack_tree_make();
    struct output out = output_open(OUTPUT_TEXT);
    bool ok = load_stacks(files, &load, &tree) && collapsed_write(&tree, collapsed, &out);
    stack_tree_free(&tree);
    return output_close(&out, ok);
}
