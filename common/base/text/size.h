// Numbers of bytes, as people read them.
#ifndef BASE_TEXT_SIZE_H
#define BASE_TEXT_SIZE_H

#include "base/text/buf.h"

// Adds a size such as "512 B" or "35.84 MiB". `bytes` is in units of 10^-decimals.
void size_add(struct buf *out, uint64_t bytes, unsigned decimals);

// The bytes in one of the symbols that sizes are shown with, such as "MiB"; else 0.
uint64_t size_parse_symbol(struct span symbol);

#endif
