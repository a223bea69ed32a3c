#include "base/xml.h"

#include "base/utf8.h"

static bool is_printable_ascii(char c)
{
    return c >= ' ' && c <= '~';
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

static bool is_no_markup(char c)
{
    return c != '&' && c != '<' && c != '>' && c != '"';
}

void xml_add_escaped(struct buf *out, struct span clean)
{
    for (;; clean = span_from(clean, 1)) {
        buf_add(out, span_skip_while(&clean, is_no_markup));
        if (clean.size == 0)
            return;
        char c = clean.data[0];
        buf_add_string(out, c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&quot;");
    }
}

void xml_add_text(struct buf *out, struct span text)
{
    struct buf clean = {0};
    xml_add_clean(&clean, text);
    xml_add_escaped(out, buf_span(&clean));
    buf_free(&clean);
}
