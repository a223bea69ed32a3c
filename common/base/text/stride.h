// Sixteen bytes at a time, for short runs of unforeseeable length. A loop over each byte, or a call
// of memcpy, guesses a branch wrong for nearly every one of those.
#ifndef BASE_TEXT_STRIDE_H
#define BASE_TEXT_STRIDE_H

#include "base/text/buf.h"

enum { STRIDE = 16 };

typedef unsigned char stride_bytes __attribute__((vector_size(STRIDE)));
typedef signed char stride_mask __attribute__((vector_size(STRIDE))); // of a comparison

// As is_symbol_char.
static inline stride_mask stride_is_symbol_char(stride_bytes bytes)
{
    return ((bytes | 0x20) - 'a' < 26) | (bytes - '0' < 10) | (bytes == '_');
}

// How many of the STRIDE bytes at `data` are in a class before one is not.
static inline size_t stride_count(const char *data, stride_mask (*in_class)(stride_bytes))
{
    stride_bytes bytes;
    memcpy(&bytes, data, sizeof bytes);
    stride_mask others = ~in_class(bytes);
    uint64_t halves[2];
    memcpy(halves, &others, sizeof halves);
    size_t half = halves[0] == 0;
    if (halves[half] == 0)
        return STRIDE;
    int bits = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_clzll(halves[half])
                                                      : __builtin_ctzll(halves[half]);
    return half * sizeof *halves + (size_t)bits / 8;
}

// span_skip_while, with the class in both forms.
static inline struct span
stride_skip_while(struct span *s, stride_mask (*all_in_class)(stride_bytes), bool (*in_class)(char))
{
    const char *begin = s->data;
    for (size_t size = STRIDE; size == STRIDE && s->size >= STRIDE; *s = span_from(*s, size))
        size = stride_count(s->data, all_in_class);
    span_skip_while(s, in_class);
    return span_between(begin, s->data);
}

// Puts a stride of NULs after the contents, so that stride_add may copy any of them.
static inline void stride_pad(struct buf *buf)
{
    memset(buf_room(buf, STRIDE), 0, STRIDE);
}

// buf_add for a span in a padded buffer.
static inline void stride_add(struct buf *buf, struct span bytes)
{
    char *to = buf_room(buf, bytes.size + STRIDE);
    size_t at = 0;
    do
        memcpy(to + at, bytes.data + at, STRIDE);
    while ((at += STRIDE) < bytes.size);
    buf->size += bytes.size;
}

#endif
