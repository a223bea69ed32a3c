// VisualVM's and NetBeans' CPU snapshots.
#ifndef FORMAT_NPS_WRITE_H
#define FORMAT_NPS_WRITE_H

#include "base/io/deflate.h"
#include "base/io/output.h"
#include "format/nps/fit.h"

// Writes a snapshot, after folding and scaling the tree, in place, to the format's limits. Fails on
// a tree without weight, past 2 GiB, and on a fatal warning.
bool nps_write(struct stack_tree *tree, const struct nps_options *options, struct output *out);

// Adds a file up to its comment. Fails on a body past 2 GiB.
bool nps_add_envelope(struct buf *out, struct deflate_source body);

#endif
