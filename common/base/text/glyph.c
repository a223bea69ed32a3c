#include "base/text/glyph.h"

static bool is_within(char c, unsigned least, unsigned most)
{
    return (unsigned char)c >= least && (unsigned char)c <= most;
}

size_t glyph_size(struct span text)
{
    unsigned char lead = (unsigned char)text.data[0];
    if (lead < 0x80)
        return 1;
    size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    // The second byte rules out spellings that are too long, surrogates, and all past U+10FFFF.
    unsigned least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (lead < 0xc2 || lead > 0xf4 || size > text.size || !is_within(text.data[1], least, most))
        return 0;
    for (size_t i = 2; i < size; i++)
        if (!is_within(text.data[i], 0x80, 0xbf))
            return 0;
    return size;
}

void glyph_mask_controls(char *text, size_t size, const char *kept, char mask)
{
    for (size_t at = 0; at < size; at++) {
        if (is_within(text[at], ' ', '~'))
            continue;
        size_t width = glyph_size((struct span){text + at, size - at});
        if (width == 2 && text[at] == '\xc2' && is_within(text[at + 1], 0x80, 0x9f))
            memset(text + at, mask, width);
        else if (is_within(text[at], 0, 0x9f) && span_index(span_of(kept), text[at]) == SPAN_NONE)
            text[at] = mask;
        if (width > 1)
            at += width - 1;
    }
}
