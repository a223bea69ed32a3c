#include "base/text/xml.h"

#include "base/table/hash.h"
#include "base/text/utf8.h"

static bool is_printable_ascii(char c)
{
    return c >= ' ' && c <= '~';
}

bool xml_is_plain(struct span text)
{
    // Eight bytes at a time: one that is under a space or over a tilde sets a high bit.
    const uint64_t ones = UINT64_MAX / 0xff;
    uint64_t bits = 0;
    for (; text.size >= 8; text = span_from(text, 8))
        bits |= (load_word(text.data) - ones * ' ') | (load_word(text.data) + ones);
    span_skip_while(&text, is_printable_ascii);
    return text.size == 0 && !(bits & ones * 0x80);
}

void xml_add_clean(struct buf *out, struct span text)
{
    for (;;) {
        buf_add(out, span_skip_while(&text, is_printable_ascii));
        if (text.size == 0)
            return;
        uint32_t code = utf8_next(&text);
        if (code < 0xa0)
            code = ' ';
        else if (code == 0xfffe || code == 0xffff)
            code = UTF8_REPLACEMENT;
        utf8_add(out, code);
    }
}

void xml_add_escaped(struct buf *out, struct span clean)
{
    for (;; clean = span_from(clean, 1)) {
        size_t plain = strcspn(clean.data, "&<>\"");
        if (plain >= clean.size) {
            buf_add(out, clean);
            return;
        }
        buf_add(out, span_head(clean, plain));
        clean = span_from(clean, plain);
        char c = clean.data[0];
        buf_add_string(out, c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&quot;");
    }
}

void xml_add_text(struct buf *out, struct span text)
{
    struct buf clean = {0};
    xml_add_clean(&clean, text);
    xml_add_escaped(out, span_of(buf_string(&clean)));
    buf_free(&clean);
}
