// A flame graph as compact text, for script/data.js to read.
//
// A number is written five bits to a character, lowest first, as '?' + bits, plus 32 if more
// follow. None of those characters needs escaping. A cost is one number, or in a differential two:
// before and after. Sizes are in UTF-16 units, as the script counts.
//
// The names come first, one a line, and are referred to by their lines, from 1. The first two are
// the graph's own. Each has:
//
//     shared       How many characters it shares with the start of the name before.
//     colour       hue x FLAME_SHADES + shade.
//     flags        4: it is wide. 16: its function is new. 32: its function is gone.
//     function     If flag 1, the name of its function. Otherwise it is a function itself, and has
//                  its self and inclusive cost here.
//     line         If flag 2: the self and inclusive cost of its source line.
//     text         The rest of the name.
//     place        If flag 8: a tab, and the file that tells it from its namesakes.
//     labels       For each: a tab, how many characters it shares with the name, and its rest.
//
// The line before the last has the calls between functions, each as caller, callee and cost. The
// caller is 0 if it is that of the call before. The line is empty if no frame is left out, since
// the script can then add up the calls itself.
//
// The last line has the frames in their order, each as:
//
//     name x 8 + flags   The name is 0 if the last frame whose caller had this caller's name had
//                        this name too, as most do. Flag 4 says that the frame is folded.
//     rise               If flag 1: by how much it is less deep than a callee of the frame before.
//     self               If flag 2: its self cost, and in a differential also its width less the
//                        greater of those two numbers.
#ifndef VIEW_FLAME_DATA_H
#define VIEW_FLAME_DATA_H

#include "base/table/rank.h"
#include "view/flame/costs.h"

// What goes into the data.
struct flame_selection {
    const struct flame *flame;
    VEC(uint32_t) names; // in the order of their lines; each one's function is among them
    uint32_t *lines;     // by name; 0 if it is not selected
    struct flame_calls calls;
    uint64_t least_call; // the calls between selected names that have this cost are kept
    // A frame is kept if its caller is, its name is selected, and it is major or ranks before this.
    struct rank cutoff;
    bool *major; // by frame; or NULL, if the cut-off keeps all
};

// What did not fit.
struct flame_cut {
    uint32_t frames;
    uint64_t width; // of their stacks
};

// Adds the names and the calls. Like flame_add_frames, it gives up once `out` is longer than
// `most`.
void flame_add_functions(struct buf *out, const struct flame_selection *selection, size_t most);

// Adds the last line. The callees that a frame loses give way to one FLAME_NAME_LEFT_OUT, so that
// it keeps its total.
struct flame_cut flame_add_frames(struct buf *out, const struct flame_selection *selection,
                                  size_t most);

#endif
