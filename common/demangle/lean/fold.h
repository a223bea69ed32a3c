// The friendly form of a Lean name, with what the compiler added folded into flags.
#ifndef DEMANGLE_LEAN_FOLD_H
#define DEMANGLE_LEAN_FOLD_H

#include "demangle/lean/name.h"

// Adds the friendly form. With `keep_index`, flags keep their numbers. Spoils `name`.
void lean_fold(struct lean_name *name, bool keep_index, struct buf *out);

#endif
