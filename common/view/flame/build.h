// Builds a flame graph's frames and sums from a tree.
#ifndef VIEW_FLAME_BUILD_H
#define VIEW_FLAME_BUILD_H

#include "view/flame/flame.h"

// The tree has weight, and must outlive the result, which flame_free frees. It may gain frames.
struct flame flame_build(struct stack_tree *tree);

#endif
