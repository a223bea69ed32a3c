#include "base/utf8.h"

uint32_t utf8_next(struct span *text)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint32_t code = (unsigned char)text->data[0];
    *text = span_from(*text, 1);
    if (code < 0x80)
        return code;
    size_t more = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : 1;
    if (code < 0xc0 || code > 0xf4 || more > text->size)
        return UTF8_REPLACEMENT;
    code &= 0x3fU >> more;
    for (size_t i = 0; i < more; i++) {
        if ((text->data[i] & 0xc0) != 0x80)
            return UTF8_REPLACEMENT;
        code = code << 6 | (text->data[i] & 0x3f);
    }
    if (code < least[more] || !utf8_is_scalar(code))
        return UTF8_REPLACEMENT;
    *text = span_from(*text, more);
    return code;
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
