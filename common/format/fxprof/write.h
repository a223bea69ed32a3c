// The Firefox Profiler's processed format.
#ifndef FORMAT_FXPROF_WRITE_H
#define FORMAT_FXPROF_WRITE_H

#include "base/io/output.h"
#include "format/fxprof/sources.h"
#include "stacks/tree.h"

struct fxprof_options {
    struct span notes; // lines that say what the weights count
    struct fxprof_sources sources;
};

// Writes a thread for each of the tree's, whether that is a root or a first frame, and before them
// one for their sum. All samples are at one instant, so that the viewer draws no order of events.
// A tree that the viewer could not open is reduced in place, with a note. Fails on a tree without
// weight.
bool fxprof_write(struct stack_tree *tree, const struct fxprof_options *options,
                  struct output *out);

#endif
