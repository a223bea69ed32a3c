// The names of a flame graph's frames, and what their looks depend on. names/syntax.h finds the
// core of a name, whose tail is the rest, and its module. A frame with a position has its file for
// that.
#ifndef VIEW_FLAME_NAME_H
#define VIEW_FLAME_NAME_H

#include "stacks/tree.h"

// The style has a class for each. The module picks the hue, and the name the shade.
enum { FLAME_HUES = 20, FLAME_SHADES = 3 };

struct flame_name {
    struct span text;  // as xml_add_clean leaves it, with a NUL after it
    uint32_t tail;     // bytes at its end that are the first to go when room is short
    uint32_t position; // those of them that are a source position
    uint32_t hue;      // or FLAME_HUES, if it stands for no function
    uint32_t shade;
    bool is_ascii;
};

// The names of the tree's frames follow two of the graph's own.
enum { FLAME_NAME_ALL, FLAME_NAME_LEFT_OUT, FLAME_NAME_FIRST };

struct flame_names {
    VEC(struct flame_name) list;
    struct arena cleaned;
};

// The frames must outlive the result, which flame_names_free frees.
struct flame_names flame_names_make(const struct frames *frames);

void flame_names_free(struct flame_names *names);

#endif
