// What a terminal makes of bytes that may or may not be UTF-8. Nothing here allocates or prints, so
// messages can use it.
#ifndef BASE_TEXT_GLYPH_H
#define BASE_TEXT_GLYPH_H

#include "base/text/span.h"

// The size of the valid UTF-8 character that begins `text`, which is not empty, or 0 if none does.
size_t glyph_size(struct span text);

// Puts `mask` for each byte of a control character, other than those in `kept`. The C1 controls
// count both in UTF-8 and as stray bytes from 0x80 to 0x9f. The same bytes inside another
// character, as in "ₙ", stay.
void glyph_mask_controls(char *text, size_t size, const char *kept, char mask);

#endif
