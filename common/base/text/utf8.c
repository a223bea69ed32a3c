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

// The ten bits of a surrogate whose second byte is in the sixteen from `second`, or -1.
static int surrogate_bits(struct span text, unsigned second)
{
    const unsigned char *bytes = (const unsigned char *)text.data;
    if (text.size < 3 || bytes[0] != 0xed || (bytes[1] & 0xf0) != second)
        return -1;
    return (bytes[1] & 0x0f) << 6 | (bytes[2] & 0x3f);
}

void utf8_add_from_java(struct buf *buf, struct span text)
{
    while (text.size) {
        int high = surrogate_bits(text, 0xa0);
        int low = high < 0 ? -1 : surrogate_bits(span_from(text, 3), 0xb0);
        if (low >= 0) {
            utf8_add(buf, 0x10000 + (uint32_t)(high << 10 | low));
            text = span_from(text, 6);
        } else {
            utf8_add(buf, span_skip(&text, "\xc0\x80") ? 0 : utf8_next(&text));
        }
    }
}
