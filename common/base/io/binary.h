// Numbers of fixed width in either byte order, and one bounded cursor for all binary input.
#ifndef BASE_IO_BINARY_H
#define BASE_IO_BINARY_H

#include "base/text/buf.h"

// Stores the low `width` bytes of `value`, the most significant first.
static inline void binary_put_be(char *to, uint64_t value, unsigned width)
{
#pragma GCC unroll 8
    for (unsigned i = 0; i < width; i++)
        to[i] = (char)(value >> 8 * (width - 1 - i));
}

static inline void binary_add_be(struct buf *buf, uint64_t value, unsigned width)
{
    binary_put_be(buf_room(buf, width), value, width);
    buf->size += width;
}

static inline void binary_add_le(struct buf *buf, uint64_t value, unsigned width)
{
    for (unsigned i = 0; i < width; i++)
        buf_add_char(buf, (char)(value >> 8 * i));
}

// A read past the end sets `overrun`, which stays set, and gives zeros or an empty span. `at`
// then stays where that read began, so a caller can check once after several reads.
struct cursor {
    struct span bytes;
    size_t at;
    bool overrun;
};

static inline struct span cursor_bytes(struct cursor *cursor, uint64_t size)
{
    if (cursor->overrun || cursor->at > cursor->bytes.size ||
        size > cursor->bytes.size - cursor->at) {
        cursor->overrun = true;
        return span_of("");
    }
    cursor->at += size;
    return (struct span){cursor->bytes.data + cursor->at - size, size};
}

static inline uint64_t cursor_be(struct cursor *cursor, unsigned width)
{
    struct span bytes = cursor_bytes(cursor, width);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size; i++)
        value = value << 8 | (unsigned char)bytes.data[i];
    return value;
}

static inline uint64_t cursor_le(struct cursor *cursor, unsigned width)
{
    struct span bytes = cursor_bytes(cursor, width);
    uint64_t value = 0;
    for (size_t i = bytes.size; i-- > 0;)
        value = value << 8 | (unsigned char)bytes.data[i];
    return value;
}

// The bytes before the next newline, which is passed too.
static inline struct span cursor_line(struct cursor *cursor)
{
    struct cursor ahead = *cursor;
    size_t size = span_index(cursor_bytes(&ahead, ahead.bytes.size - ahead.at), '\n');
    struct span line = cursor_bytes(cursor, size);
    cursor_bytes(cursor, 1);
    return line;
}

#endif
