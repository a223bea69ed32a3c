// Makes a deep graph short. Most of its rows are chains, in which each frame passes nearly all its
// cost to one callee. Of a long chain only the ends and the landmarks keep a row of their own. The
// frames between are marked as folded, and share one.
#ifndef VIEW_FLAME_FOLD_H
#define VIEW_FLAME_FOLD_H

#include "view/flame/flame.h"

// Does nothing to a graph that is short already.
void flame_fold(struct flame *flame);

#endif
