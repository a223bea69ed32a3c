// Prepares a tree for a report by line. Node ids may change.
#ifndef STACKS_TRANSFORM_LINES_H
#define STACKS_TRANSFORM_LINES_H

#include "stacks/tree.h"

// The labelled frame with the position that another profiler has put into this frame's label, or
// else the frame itself. It may be added to the table.
uint32_t stack_lines_read_position(struct frames *frames, uint32_t id);

// Whether a frame is another function's, on the line of its caller's frame.
bool stack_lines_is_nested(const struct frames *frames, uint32_t id, uint32_t caller);

// Gives frames the positions that other profilers have put into their labels, which change. Then a
// frame that is on the same line as its caller, as a closure or one of R's lazy arguments is, loses
// its position, so that the line has one row. That is left out if the stacks are not exact.
void stack_lines_assign(struct stack_tree *tree);

// Leaves only the frames that have a position. A stack without any keeps its leaf. Fails if no
// frame has a line.
bool stack_lines_keep(struct stack_tree *tree);

#endif
