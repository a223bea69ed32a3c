// For readers with a few fixed events: which of an input's go to which of the tree's.
#ifndef FORMAT_COLUMNS_H
#define FORMAT_COLUMNS_H

#include "format/format.h"

struct column {
    struct span name;
    struct unit unit;
    size_t event; // of the tree, or SPAN_NONE if it is not wanted
};

// Sets each column's `event`, and readies those for this input. The tree's first is the one that
// the user names, or that earlier inputs had, or else the one at the index `usual`. Fails if no
// name matches, and as event_use does.
bool columns_choose(const struct reading *reading, struct column *columns, size_t count,
                    size_t usual, struct place place);

// After the last input, says if the peaks of several runs were added up.
void columns_advise(const struct stack_tree *tree);

#endif
