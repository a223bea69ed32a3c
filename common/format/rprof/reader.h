// What is wanted of R's files, and where it goes.
#ifndef FORMAT_RPROF_READER_H
#define FORMAT_RPROF_READER_H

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

#endif
