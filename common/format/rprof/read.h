// R's Rprof.out, and the files of Rprofmem().
#ifndef FORMAT_RPROF_READ_H
#define FORMAT_RPROF_READ_H

#include "base/input.h"
#include "stacks/tree.h"

// By default, samples for Rprof and bytes for Rprofmem.
enum rprof_weight { RPROF_SAMPLES, RPROF_TIME, RPROF_MEMORY, RPROF_DEFAULT };

struct rprof_reader {
    struct stack_tree *tree;
    enum rprof_weight weight;
    bool lines;       // end frames with their file and line
    bool plain_names; // "_" for ".", and "gc" for "<GC>"

    bool noted_no_lines;
};

// Adds the samples of `in` for `reader`, a struct rprof_reader. Pieces of samples give a warning.
// Fails on another format, on a profile without samples or without the weight wanted, on weights
// that do not add up with those before, and past a limit.
bool rprof_read(struct input *in, void *reader);

#endif
