#include "base/text/buf.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/mem.h"
#include "base/text/glyph.h"

void buf_grow(struct buf *buf, size_t extra)
{
    if (extra > SIZE_MAX / 4 || buf->size > SIZE_MAX / 4)
        mem_exhausted();
    buf->capacity = MAX(buf->size + extra + 64, buf->capacity * 2);
    buf->data = mem_resize(buf->data, buf->capacity, 1);
}

const char *buf_string(struct buf *buf)
{
    *buf_room(buf, 1) = '\0';
    return buf->data;
}

void buf_add_number(struct buf *buf, uint64_t number)
{
    char digits[20], *end = digits + sizeof digits, *first = end;
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    buf_add(buf, span_between(first, end));
}

void buf_add_one_line(struct buf *buf, struct span text)
{
    char *to = buf_room(buf, text.size);
    for (size_t i = 0; i < text.size; i++)
        to[i] = (char)(is_control(text.data[i]) ? ' ' : text.data[i]);
    buf->size += text.size;
}

void buf_add_printable(struct buf *buf, struct span text)
{
    char *added = buf_room(buf, text.size);
    buf_add(buf, text);
    glyph_mask_controls(added, text.size, "", ' ');
}

void buf_printf(struct buf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int size = vsnprintf(NULL, 0, format, args);
    va_end(args);
    if (size < 0)
        mem_exhausted();
    va_start(args, format);
    vsnprintf(buf_room(buf, (size_t)size + 1), (size_t)size + 1, format, args);
    va_end(args);
    buf->size += (size_t)size;
}

void buf_replace(struct buf *buf, size_t start, char from, char to)
{
    size_t step;
    while ((step = span_index(span_from(buf_span(buf), start), from)) != SPAN_NONE) {
        buf->data[start + step] = to;
        start += step + 1;
    }
}

void buf_free(struct buf *buf)
{
    free(buf->data);
    *buf = (struct buf){0};
}
