// The names of a flame graph's frames and functions, with their colours and labels. The colour
// comes from the module, which names/syntax.h finds, or from the file of a frame that has a
// position.
#ifndef VIEW_FLAME_NAME_H
#define VIEW_FLAME_NAME_H

#include "stacks/tree.h"

// The style has a class for each. The module picks the hue, and the name the shade.
enum { FLAME_HUES = 20, FLAME_SHADES = 3 };

struct flame_name {
    struct span text;  // as xml_add_clean leaves it, with a NUL after it
    uint32_t position; // the bytes at its end that are a source position
    uint32_t function; // the name of its function, which is this one unless it has a position
    uint32_t frame;    // in the tree; NO_ID for the graph's own names
    uint8_t hue;       // or FLAME_HUES, if it stands for no function
    uint8_t shade;
    bool is_ascii;
    bool is_wide;      // some character takes two cells, and so room is left for all to do so
    bool has_namesake; // another function has this name
};

// The names of the tree's frames follow two of the graph's own, and those of functions that have no
// frame without a position come last.
enum { FLAME_NAME_ALL, FLAME_NAME_LEFT_OUT, FLAME_NAME_FIRST };

struct flame_names {
    const struct frames *frames;
    VEC(struct flame_name) list;
    struct arena cleaned;
};

// The frames must outlive the result, which flame_names_free frees.
struct flame_names flame_names_make(const struct frames *frames);

void flame_names_free(struct flame_names *names);

// The name of a function's file, or else of its library. It may be empty.
struct span flame_name_place(const struct flame_names *names, const struct flame_name *name);

// Adds the labels for frames that are too narrow for the whole name, the longest first and each
// after a tab. The picture and the script both show the first that fits:
//
//     std::map<int, int>::find(int) (map.h:7)   std::map<…>::find(…)   std::map::find:7
//     std::map::find
void flame_name_add_labels(struct buf *out, const struct flame_names *names,
                           const struct flame_name *name);

#endif
