// The frames that a user's pattern picks.
#ifndef STACKS_TRANSFORM_PICK_H
#define STACKS_TRANSFORM_PICK_H

#include "stacks/tree.h"

// For each frame, whether it has weight and the pattern picks it; or NULL, in silence, if that is
// none. The pattern is tried once on each. The caller frees the array.
bool *stack_pick_frames(const struct stack_tree *tree, const char *pattern);

// The same for the frames of code whose name or file it picks, which are added to `picked`. The
// file is either the function's or that of the frame's position. Says whether there is any.
bool stack_pick_code(const struct stack_tree *tree, const char *pattern, bool *picked);

#endif
