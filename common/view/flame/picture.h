// The picture that a flame graph is until its script runs, and wherever that may not run.
#ifndef VIEW_FLAME_PICTURE_H
#define VIEW_FLAME_PICTURE_H

#include "view/flame/flame.h"

struct flame_picture_options {
    const char *title;
    uint64_t width; // in pixels
    bool has_script;
    bool unfolded;
    size_t room; // in bytes; only frames that must be drawn go past it
};

// Adds the elements of the picture, and returns its height.
uint64_t flame_add_picture(struct buf *out, const struct flame *flame,
                           struct flame_picture_options options);

// Adds attributes with the measures that the script must share with the picture.
void flame_add_measures(struct buf *out);

#endif
