#include "base/text/utf8.h"

#include "base/text/glyph.h"

uint32_t utf8_next(struct span *text)
{
    size_t size = glyph_size(*text);
    uint32_t code = (unsigned char)text->data[0];
    if (size > 1)
        code &= 0x7fU >> size;
    for (size_t i = 1; i < size; i++)
        code = code << 6 | (text->data[i] & 0x3f);
    *text = span_from(*text, size ? size : 1);
    return size ? code : UTF8_REPLACEMENT;
}

void utf8_add(struct buf *buf, uint32_t code)
{
    static const uint32_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    buf_add_char(buf, (char)(lead[more] | code >> 6 * more));
    while (more--)
        buf_add_char(buf, (char)(0x80 | (code >> 6 * more & 0x3f)));
}

void utf8_add_valid(struct buf *buf, struct span text)
{
    while (text.size)
        utf8_add(buf, utf8_next(&text));
}
