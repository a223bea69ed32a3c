// Reads collapsed stacks, as profpipe-collapsed(5) defines them.
#ifndef FORMAT_COLLAPSED_READ_H
#define FORMAT_COLLAPSED_READ_H

#include "base/io/input.h"
#include "format/collapsed/differential.h"

// The caller sets the first three fields and zeroes the rest.
struct collapsed_reader {
    struct stack_tree *tree;
    struct unit unit; // if it is known, that of all weights, whatever the input says
    enum collapsed_counts counts;

    bool has_read, has_differential; // in any input so far
    char overridden[64];             // the first unit that the input gave all the same
};

// The row of a command's options that stores the text for unit_of_option.
#define COLLAPSED_UNIT_OPTION(target)                                                              \
    {                                                                                              \
        'u', "unit", "UNIT", "of a weight: us, 10ns, bytes ...; overrides the header",             \
            .text = (target)                                                                       \
    }

// Adds the stacks of `in` for `reader`, a struct collapsed_reader. A "# unit:" line holds up to the
// next, or to the end of the input. Bad lines give a warning. Fails on another format, on a
// differential that is not wanted or comes with plain stacks, on input without a stack, on units
// that cannot be added, and past a limit.
bool collapsed_read(struct input *in, void *reader);

#endif
