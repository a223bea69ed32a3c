// Tells a differential, as difffolded.pl writes it, from stacks whose leaves end in a number.
//
//     main;buy 10 30          main;step 1 30
//     main;sell 10 0          main;step 2 5
//
// No one line shows which it is. A differential has two counts on every line, and each stack once.
// So all input is first read as the right one is, and a differential is taken apart at its end.
#ifndef FORMAT_COLLAPSED_DIFFERENTIAL_H
#define FORMAT_COLLAPSED_DIFFERENTIAL_H

#include "format/collapsed/line.h"
#include "stacks/tree.h"

// How many counts the lines of an input have.
enum collapsed_counts {
    COLLAPSED_REFUSE_TWO, // as it seems, and a differential is an error
    COLLAPSED_GUESS,      // as it seems
    COLLAPSED_ONE,
    COLLAPSED_TWO,
};

// A line that ends in two numbers.
struct differential_line {
    struct decimal first;
    uint64_t nanoseconds; // of its unit, or 0
    uint32_t node;        // whose label ends in the first number
};

// What the lines of one input have shown. The caller sets `counts`, and zeroes the rest.
struct differential {
    enum collapsed_counts counts;
    bool not_ours; // some line is none that collapsed_write could have written
    VEC(struct differential_line) lines;
    uint64_t others;          // lines with one count
    struct place first_other; // of those
};

// Whether further lines can make a difference.
static inline bool differential_is_open(const struct differential *seen)
{
    return seen->counts != COLLAPSED_ONE && !(seen->counts == COLLAPSED_REFUSE_TWO && seen->others);
}

// Takes note of a line of stacks, which went to `node`, and says whether it ends in two numbers.
bool differential_see(struct differential *seen, struct collapsed_line line, uint32_t node,
                      uint64_t nanoseconds, struct place place);

// Sets `found` to whether the lines were a differential, and says so if that is in doubt. Fails,
// blaming `place`, on one that is to be refused or is damaged.
bool differential_judge(const struct differential *seen, const struct stack_tree *tree,
                        struct place place, bool *found);

// Takes the first counts out of the labels, and makes each the weight of a callee FRAME_BEFORE.
// Fails, blaming `place`, past the limit on the total.
bool differential_take_apart(const struct differential *seen, struct stack_tree *tree,
                             struct place place);

void differential_free(struct differential *seen);

#endif
