// Compresses bytes that are all in memory, quickly rather than well.
#ifndef BASE_IO_DEFLATE_H
#define BASE_IO_DEFLATE_H

#include "base/text/buf.h"

// Adds one zlib stream of `bytes`. The same bytes always give the same stream.
void deflate_add(struct buf *out, struct span bytes);

#endif
