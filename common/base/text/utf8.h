// Code points, for the formats and manglings that count in them.
#ifndef BASE_TEXT_UTF8_H
#define BASE_TEXT_UTF8_H

#include "base/text/buf.h"

#define UTF8_BOM "\xef\xbb\xbf"
#define UTF8_REPLACEMENT 0xfffdU

// Whether `code` is a Unicode scalar value: in range, and no surrogate.
static inline bool utf8_is_scalar(uint32_t code)
{
    return code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
}

// Takes one character off a text that is not empty. A byte that starts no valid character is
// taken alone, as UTF8_REPLACEMENT.
uint32_t utf8_next(struct span *text);

// Adds the encoding of `code`. A surrogate gets three bytes, as Java wants.
void utf8_add(struct buf *buf, uint32_t code);

// Adds `text` with UTF8_REPLACEMENT for each bad byte.
void utf8_add_valid(struct buf *buf, struct span text);

// The same for Java's modified UTF-8, which may have pairs of surrogates, and two bytes for NUL.
void utf8_add_from_java(struct buf *buf, struct span text);

#endif
