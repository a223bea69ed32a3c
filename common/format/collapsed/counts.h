// Tells a differential, as difffolded.pl writes it, from stacks whose leaves end in a number.
//
//     main;buy 10 30          main;step 1 30
//     main;sell 10 0          main 5
//
// Ours says what it is in its header. Any other has two counts on every line. So all input is first
// read as the right one is, and a differential is taken apart at its end.
#ifndef FORMAT_COLLAPSED_COUNTS_H
#define FORMAT_COLLAPSED_COUNTS_H

#include "format/collapsed/line.h"
#include "format/format.h"

// A line that ends in two numbers.
struct counts_line {
    struct decimal first;
    uint64_t nanoseconds; // of its unit, or 0
    uint32_t node;        // whose label ends in the first number
};

// What the lines of one input have shown. It starts as {expected}, and its owner frees `lines.at`.
struct counts {
    enum read_counts expected;
    VEC(struct counts_line) lines; // until there is one of the others, unless two are expected
    uint64_t twos, ones;
    struct place first_one;
    bool not_ours; // some line is none that collapsed_write could have written
};

// Takes note of a header that says that there are two counts. Fails, blaming `place`, if those are
// to be refused, or stacks with one have come before it.
bool counts_declare(struct counts *counts, struct place place);

// Takes note of a line of stacks, which went to `node`, and says whether it ends in two numbers.
bool counts_see(struct counts *counts, struct collapsed_line line, struct counts_line seen,
                struct place place);

// If the lines were a differential, takes the first counts out of the labels of the tree, which
// has only those lines, and makes them its second event. Fails, blaming `place`, on a differential
// that is to be refused, and past the limit on the total.
bool counts_settle(const struct counts *counts, struct stack_tree *tree, struct place place);

#endif
