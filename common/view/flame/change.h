// How a differential judges the change in a cost. script/change.js applies the same rules to the
// frames that the script draws, with the figures that flame_add_change_rules gives it.
//
// "New" and "gone" are for functions that one profile lacks altogether. Where another function has
// cost on one side only, its path is "added" or "removed". A change that sampling could explain is
// no change.
#ifndef VIEW_FLAME_CHANGE_H
#define VIEW_FLAME_CHANGE_H

#include "view/flame/flame.h"

// Sets the flame's `noise`, from a differential tree.
void flame_measure_noise(struct flame *flame, const struct stack_tree *tree);

enum flame_presence { FLAME_IN_BOTH, FLAME_NEW, FLAME_GONE };

// Of the function that has this name.
enum flame_presence flame_presence(const struct flame *flame, uint32_t name);

enum flame_change {
    FLAME_SAME,
    FLAME_UNCERTAIN,
    FLAME_CHANGED,
    FLAME_PATH_ADDED,
    FLAME_PATH_REMOVED,
    FLAME_FUNCTION_NEW,
    FLAME_FUNCTION_GONE,
};

// Of the frame with this index.
enum flame_change flame_change(const struct flame *flame, uint32_t index);

// The style's classes for that frame, as a literal: "same", "new", "gone", "added", "removed", or
// "more" or "less" with a strength, as in "more c3".
const char *flame_change_class(const struct flame *flame, uint32_t index);

// Adds attributes for the script.
void flame_add_change_rules(struct buf *out, const struct flame *flame);

#endif
