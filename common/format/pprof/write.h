// pprof's profile.proto.
#ifndef FORMAT_PPROF_WRITE_H
#define FORMAT_PPROF_WRITE_H

#include "base/output.h"
#include "stacks/tree.h"

// Writes the message; pprof wants it gzipped, which is for `out` to do. A frame's position becomes
// its file and line, and a thread frame becomes labels. Weights that are no 63-bit integers are
// scaled, with a note. Fails on a tree without weight.
bool pprof_write(const struct stack_tree *tree, const char *type, const char *unit,
                 struct output *out);

#endif
