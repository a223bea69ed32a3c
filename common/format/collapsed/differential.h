// Tells a differential, as difffolded.pl writes it, from stacks whose leaves end in a number.
//
//     main;buy 10 30          main;step 1 30
//     main;sell 10 0          main;step 2 5
//
// No one line shows which it is. A differential has two counts on every line, and each stack once.
#ifndef FORMAT_COLLAPSED_DIFFERENTIAL_H
#define FORMAT_COLLAPSED_DIFFERENTIAL_H

#include "format/collapsed/line.h"
#include "stacks/tree.h"

// What the lines of one input have shown. It starts zeroed.
struct differential {
    bool ruled_out;
    bool not_ours;        // some line is none that collapsed_write could have written
    VEC(uint32_t) leaves; // of the first lines
};

// Takes note of a line of stacks, which went to `node`. Needless once it is `ruled_out`.
void differential_see(struct differential *seen, struct collapsed_line line, uint32_t node);

// Fails, blaming `place`, if the lines were a differential, and says so if they may be.
bool differential_check(const struct differential *seen, const struct stack_tree *tree,
                        struct place place);

void differential_free(struct differential *seen);

#endif
