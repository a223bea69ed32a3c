// How many columns of a terminal text takes. Text is read as UTF-8 whatever the user's locale is: a
// CJK character takes two columns, a combining mark none, and a stray byte one. Only one thread may
// call these functions.
#ifndef BASE_TEXT_WIDTH_H
#define BASE_TEXT_WIDTH_H

#include "base/text/span.h"

size_t width_of_code(uint32_t code);

size_t width_of(struct span text);

// The longest start of `text` that fits `width` columns.
struct span width_head(struct span text, size_t width);

// The longest end of `text` that fits `width` columns.
struct span width_tail(struct span text, size_t width);

#endif
