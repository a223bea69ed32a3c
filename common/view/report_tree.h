// The call tree of stacks, for the terminal.
#ifndef VIEW_REPORT_TREE_H
#define VIEW_REPORT_TREE_H

#include "stacks/tree.h"
#include "view/report.h"

struct report_tree_options {
    // Of the total, under which a call is left out, as number.h counts shares. REPORT_SHARE_UNSET
    // stands for 1%, or as much more as it takes to fit the rows.
    uint64_t share;
    bool lines; // show the positions of frames
};

// Writes the tree's outline. `summary` is that of the tree.
void report_write_tree(const struct stack_tree *tree, const struct summary *summary,
                       const struct report_options *options,
                       struct report_tree_options tree_options, struct output *out);

#endif
