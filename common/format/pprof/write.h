// pprof's profile.proto.
#ifndef FORMAT_PPROF_WRITE_H
#define FORMAT_PPROF_WRITE_H

#include "base/io/output.h"
#include "stacks/tree.h"

struct pprof_options {
    const char *type; // what a value measures, or NULL for the default
    // The default is "time", "space" or the name of what was counted, and not always "samples".
    bool type_from_unit;
};

// Writes the message; pprof wants it gzipped, which is for `out` to do. A frame's position becomes
// its file and line, and a thread frame becomes labels. Values are as value.h says, with a note if
// they are shifted. Fails on a tree without weight.
bool pprof_write(const struct stack_tree *tree, const struct pprof_options *options,
                 struct output *out);

#endif
