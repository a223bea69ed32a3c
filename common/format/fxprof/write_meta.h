// What a processed profile says of itself: in its title, in the viewer's information panel, and for
// our own reader.
#ifndef FORMAT_FXPROF_WRITE_META_H
#define FORMAT_FXPROF_WRITE_META_H

#include "base/io/json.h"
#include "stacks/tree.h"

// The new value of the profile's key "meta". `notes` are lines that say what the weights count. The
// viewer is to open with the first of the `tracks`.
json_t *fxprof_meta_make(const struct stack_tree *tree, struct span notes, size_t tracks);

#endif
