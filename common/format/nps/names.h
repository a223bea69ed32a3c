// A snapshot's strings, and its methods as frames.
#ifndef FORMAT_NPS_NAMES_H
#define FORMAT_NPS_NAMES_H

#include "base/io/binary.h"

// Adds a string. Bad bytes become U+FFFD; what does not fit is cut, with a warning.
void nps_add_string(struct buf *out, struct span text);

// Reads a string, and adds it to `out` as UTF-8.
void nps_read_string(struct cursor *cursor, struct buf *out);

// Adds a frame as class, method and signature, split so that VisualVM shows all of it.
void nps_add_method(struct buf *out, struct span frame);

// Reads those three, and adds the frame to `out`.
void nps_read_method(struct cursor *cursor, struct buf *out);

#endif
