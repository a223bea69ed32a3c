// A growing run of bytes.
#ifndef BASE_TEXT_BUF_H
#define BASE_TEXT_BUF_H

#include "base/diag.h"
#include "base/text/span.h"

// It starts zeroed. Adding may move the bytes, so nothing added may point into them.
struct buf {
    char *data;
    size_t size, capacity;
};

// The slow half of buf_room.
void buf_grow(struct buf *buf, size_t extra);

// Makes room for `extra` more bytes, and returns where they go. The size does not change.
static inline char *buf_room(struct buf *buf, size_t extra)
{
    if (buf->capacity - buf->size <= extra)
        buf_grow(buf, extra);
    return buf->data + buf->size;
}

static inline void buf_add(struct buf *buf, struct span bytes)
{
    if (bytes.size)
        memcpy(buf_room(buf, bytes.size), bytes.data, bytes.size);
    buf->size += bytes.size;
}

static inline void buf_add_char(struct buf *buf, char c)
{
    *buf_room(buf, 1) = c;
    buf->size++;
}

static inline void buf_add_string(struct buf *buf, const char *string)
{
    buf_add(buf, span_of(string));
}

// Replaces the contents.
static inline void buf_set(struct buf *buf, struct span bytes)
{
    buf->size = 0;
    buf_add(buf, bytes);
}

// The contents, valid until the next change.
static inline struct span buf_span(const struct buf *buf)
{
    return (struct span){buf->data ? buf->data : "", buf->size};
}

// The contents with a NUL after them, valid until the next change.
const char *buf_string(struct buf *buf);

// Adds a number in decimal.
void buf_add_number(struct buf *buf, uint64_t number);

// Adds text with a space for each ASCII control character, so that it cannot break a line.
void buf_add_one_line(struct buf *buf, struct span text);

// The same for text that people read, where the C1 controls go too.
void buf_add_printable(struct buf *buf, struct span text);

void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);

// Replaces each byte `from` with `to`, beginning at index `start`.
void buf_replace(struct buf *buf, size_t start, char from, char to);

// Adds `text`, changed in some way, to `out`, and says whether anything did change.
typedef bool text_rewriter(void *context, struct span text, struct buf *out);

// Frees the bytes, and leaves the buffer empty.
void buf_free(struct buf *buf);

#endif
