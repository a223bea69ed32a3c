// Reads the tree form.
#ifndef FORMAT_TREE_READ_H
#define FORMAT_TREE_READ_H

#include "format/format.h"

// A tree that is cut off keeps its whole lines, with a warning. Reading fails on any other damage,
// since each line depends on those before it; on a missing event; and past a limit.
extern const struct format tree_format;

#endif
