// The whole of a flame graph as compact text, for script/profile.js to read.
//
// A number is written five bits to a character, lowest first, as '?' + bits, plus 32 if more
// follow. None of those characters needs escaping.
//
// The names come first, one a line. Four numbers begin each: how many characters it shares with
// the start of the name before; hue x FLAME_SHADES + shade; and the sizes of its tail and of its
// position. Sizes are in UTF-16 units, as the script counts. The rest of the name follows.
//
// The last line has the frames in their order, each as:
//
//     name x 8 + flags   The name is its line, from 1. It is 0 if the last frame whose caller had
//                        this caller's name had this name too, as most do.
//     rise               If flag 1: by how much it is less deep than a callee of the frame before.
//     self               If flag 2: its self cost. A differential has three numbers: before, after,
//                        and the width, less the greater of those.
//
// Flag 4 says that it is folded.
#ifndef VIEW_FLAME_DATA_H
#define VIEW_FLAME_DATA_H

#include "view/flame/flame.h"

// What did not fit.
struct flame_cut {
    uint32_t frames;
    uint64_t width; // of their stacks
};

// Adds at most `room` bytes, unless the major frames alone take more. To that end the narrowest
// frames give way to one callee FLAME_NAME_LEFT_OUT in each caller, which keeps its total.
struct flame_cut flame_add_data(struct buf *out, const struct flame *flame, size_t room);

#endif
