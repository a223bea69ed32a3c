// Writes a flame graph: one SVG file with a picture, all the frames as data, and a script that
// draws from those in the picture's place. The script is in script/, and main.js there opens with
// its map.
#ifndef VIEW_FLAME_WRITE_H
#define VIEW_FLAME_WRITE_H

#include "base/io/output.h"
#include "stacks/tree.h"

#define FLAME_THEMES "auto|light|dark"

struct flame_options {
    const char *title; // or NULL
    int theme;         // an index into FLAME_THEMES
    uint64_t width;    // of the picture, in pixels
    uint64_t budget;   // in bytes
    bool unfolded;
    bool picture_only;
};

#define FLAME_DEFAULTS ((struct flame_options){.width = 1200, .budget = 5000000})

// The heading needs this many pixels.
enum { FLAME_LEAST_WIDTH = 400 };

// The tree has no threads' roots. Notes what the budget has cut. Fails as
// stack_tree_check_weight does.
bool flame_write(struct stack_tree *tree, const struct flame_options *options, struct output *out);

#endif
