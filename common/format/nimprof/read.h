// Reads the profile_results.txt of Nim's own profiler.
#ifndef FORMAT_NIMPROF_READ_H
#define FORMAT_NIMPROF_READ_H

#include "base/io/input.h"
#include "stacks/tree.h"

struct nimprof_reader {
    struct stack_tree *tree;
    bool modules; // write frames as "find [system]"
};

// Adds the entries of `in` for `reader`, a struct nimprof_reader, and the samples that they leave
// out as [other], with a note. Lines of another kind give a warning. Fails on another format, on a
// profile without entries, on samples with bytes, and past a limit.
bool nimprof_read(struct input *in, void *reader);

#endif
