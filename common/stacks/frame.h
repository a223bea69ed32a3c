// What the text of a frame can say besides a name: a thread, or a source position.
#ifndef STACKS_FRAME_H
#define STACKS_FRAME_H

#include "base/buf.h"

#define FRAME_UNKNOWN "[unknown]"

// Adds `name` in a form that survives a line of collapsed stacks, as profpipe-collapsed(5) says.
void frame_add_safe(struct buf *out, struct span name);

// Whether a name is only an address, such as "0x1ab70".
bool frame_is_address(struct span name);

// Adds "[name tid=N]".
void frame_add_thread(struct buf *out, struct span name, uint64_t tid);

// Whether `frame` has that form. `name` then points into it.
bool frame_parse_thread(struct span frame, struct span *name, uint64_t *tid);

// Adds " (file:line)".
void frame_add_position(struct buf *out, struct span file, uint64_t line);

// Whether `frame` has that suffix. `name` and `file` then point into it.
bool frame_parse_position(struct span frame, struct span *name, struct span *file, uint64_t *line);

#endif
