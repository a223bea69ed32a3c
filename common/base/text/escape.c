#include "base/text/escape.h"

void escape_add(struct buf *out, struct span text)
{
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if (is_control(c) || (c == '\\' && span_starts(span_from(text, i), "\\x")))
            buf_printf(out, "\\x%02x", (unsigned char)c);
        else
            buf_add_char(out, c);
    }
}

struct span escape_undo(struct buf *out, struct span text)
{
    out->size = 0;
    for (size_t at; (at = span_find(text, "\\x")) != SPAN_NONE;) {
        const char *digits = text.data + at + 2;
        bool is_escape = at + 4 <= text.size && is_hex_digit(digits[0]) && is_hex_digit(digits[1]);
        buf_add(out, span_head(text, is_escape ? at : at + 2));
        if (is_escape)
            buf_add_char(out, (char)(hex_value(digits[0]) * 16 + hex_value(digits[1])));
        text = span_from(text, is_escape ? at + 4 : at + 2);
    }
    buf_add(out, text);
    return buf_span(out);
}
