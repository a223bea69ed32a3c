// Hides a language's runtime.
#ifndef STACKS_TRANSFORM_RUNTIME_H
#define STACKS_TRANSFORM_RUNTIME_H

#include "names/runtime.h"
#include "stacks/tree.h"

// Hides its frames as stack_trim_hide does, charges what it allocates to the program, and says
// whether it had any frames.
bool stack_runtime_hide(struct stack_tree *tree, const struct runtime *runtime);

#endif
