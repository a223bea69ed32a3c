// Compresses bytes that are all in memory, quickly rather than well.
#ifndef BASE_IO_DEFLATE_H
#define BASE_IO_DEFLATE_H

#include "base/text/buf.h"

// Makes the bytes of a stream as they are needed, so that this and deflating them overlap.
struct deflate_source {
    // Adds to `piece` until that has about `size` bytes. False once it has added the last.
    bool (*fill)(void *context, struct buf *piece, size_t size);
    void *context;
};

// Adds one zlib stream, and returns the number of bytes that it holds. The same pieces always give
// the same stream.
uint64_t deflate_add(struct buf *out, struct deflate_source source);

#endif
