// pprof's profile.proto.
#ifndef FORMAT_PPROF_WRITE_H
#define FORMAT_PPROF_WRITE_H

#include "base/io/output.h"
#include "stacks/tree.h"

struct pprof_options {
    const char *type; // what a value measures, or NULL for the default
    // The default is the event's name, or else goes by the unit; and is not always "samples".
    bool type_from_unit;
};

// Writes the message; pprof wants it gzipped, which is for `out` to do. A frame's position becomes
// its file and line, and a thread frame becomes labels. Values are as value.h says, with a note if
// they are shifted. A tree that pprof could not open is reduced in place, with a note. The tree has
// no threads' roots. Fails on a tree without weight.
bool pprof_write(struct stack_tree *tree, const struct pprof_options *options, struct output *out);

#endif
