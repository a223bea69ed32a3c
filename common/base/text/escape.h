// Any bytes on one line, and back. A control character is written as \x09. A backslash stays as it
// is, since names from PHP are full of them, unless it could pass for such an escape.
#ifndef BASE_TEXT_ESCAPE_H
#define BASE_TEXT_ESCAPE_H

#include "base/text/buf.h"

void escape_add(struct buf *out, struct span text);

// Replaces the contents of `out` with the bytes that `text` stands for, and returns them.
struct span escape_undo(struct buf *out, struct span text);

#endif
