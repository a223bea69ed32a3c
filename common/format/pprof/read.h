// Reads pprof's profile.proto.
#ifndef FORMAT_PPROF_READ_H
#define FORMAT_PPROF_READ_H

#include "base/io/input.h"
#include "stacks/tree.h"

// The caller sets the first four fields, zeroes the last, and frees it.
struct pprof_reader {
    struct stack_tree *tree;
    const char *event; // the sample type as the user typed it, or NULL for the profile's own choice
    bool threads, lines;

    struct buf type; // the name of the one that was taken first
};

// Adds the samples of `in` for `reader`, a struct pprof_reader. Fails on another format, on any
// damage, on negative values, on units that cannot be added, and past a limit.
bool pprof_read(struct input *in, void *reader);

#endif
