#include "format/jfr/wire.h"

#include "base/text/utf8.h"

enum encoding { STRING_NULL, STRING_EMPTY, STRING_POOL, STRING_UTF8, STRING_UTF16, STRING_LATIN1 };

static void read_utf16(struct cursor *cursor, struct buf *out)
{
    struct buf modified = {0};
    for (uint64_t count = jfr_varint(cursor); count > 0 && !cursor->overrun; count--) {
        uint16_t unit = (uint16_t)jfr_varint(cursor);
        if (out)
            utf8_add(&modified, unit);
    }
    if (out)
        utf8_add_from_java(out, buf_span(&modified));
    buf_free(&modified);
}

bool jfr_string(struct cursor *cursor, struct buf *out, uint64_t *key)
{
    uint64_t encoding = cursor_be(cursor, 1);
    if (encoding == STRING_POOL) {
        *key = jfr_varint(cursor);
    } else if (encoding == STRING_UTF16) {
        read_utf16(cursor, out);
    } else if (encoding == STRING_UTF8 || encoding == STRING_LATIN1) {
        struct span text = cursor_bytes(cursor, jfr_varint(cursor));
        // The JVM copies its symbols as they are, so what it calls UTF-8 is Java's modified form.
        if (out && encoding == STRING_UTF8)
            utf8_add_from_java(out, text);
        for (size_t i = 0; out && encoding == STRING_LATIN1 && i < text.size; i++)
            utf8_add(out, (unsigned char)text.data[i]);
    } else if (encoding != STRING_NULL && encoding != STRING_EMPTY) {
        cursor->overrun = true;
    }
    return encoding == STRING_POOL;
}
