// Costs by source line. While the program runs, a function's node has two more kinds of children:
//
//     main -+- path 6 6 6           cost 3 for each time that it ran
//           +- path 7 [g 2] 7
//           `- position 6 --- f     a call that is made from there
//
// A path is a straight run of instructions, so that a block of code takes one report however many
// lines it has. Only when the profile is saved are the paths taken apart, into a tree in which
// functions and positions alternate, and inlined functions have nodes of their own:
//
//     main -+- position 6 --- f
//           `- position 7 --- g --- position 2
#ifndef VALGRIND_LINES_H
#define VALGRIND_LINES_H

#include "tree.h"

// Where an instruction is in the source. Equal files have equal pointers.
struct position {
    const char *file;
    uint32_t line;
    // In inlined code, the function that has this line, and the position of its call; or else 0.
    uint32_t function, caller;
};

// A path is a shorter one, or 0, and one more instruction.
struct path {
    uint32_t before, position;
};

// Gives each distinct position and path a number from 1. It starts zeroed.
struct lines {
    struct position *positions;
    struct path *paths;
    size_t position_capacity, path_capacity;
    struct map position_numbers, path_numbers;
};

uint32_t lines_add_position(struct lines *lines, struct position position);

uint32_t lines_add_path(struct lines *lines, struct path path);

// The second tree above, made from the first, for tree_free to free. It has the same total.
// Nothing can be counted afterwards, in either. Unless `images` is NULL, it gets the new node for
// each old one that is not a path.
struct tree lines_expand(const struct lines *lines, struct tree *tree, uint32_t *images);

void lines_free(struct lines *lines);

#endif
