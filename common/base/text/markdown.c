#include "base/text/markdown.h"

#include "base/mem.h"
#include "base/text/utf8.h"

static void add_backticks(struct buf *out, size_t count)
{
    while (count--)
        buf_add_char(out, '`');
}

// A code span ends only at as many backticks as opened it, and loses one space at each end.
static void add_code_span(struct buf *out, struct span text)
{
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < text.size; i++) {
        run = text.data[i] == '`' ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    bool is_padded = longest || (span_starts(text, " ") && span_trim(text).size);
    add_backticks(out, longest + 1);
    buf_add_string(out, is_padded ? " " : "");
    buf_add(out, text);
    buf_add_string(out, is_padded ? " " : "");
    add_backticks(out, longest + 1);
}

// A pipe stands between code spans, as renderers disagree on one that is escaped within them.
void markdown_add_code(struct buf *out, struct span text)
{
    struct buf valid = {0}, clean = {0};
    utf8_add_valid(&valid, text);
    buf_add_printable(&clean, buf_span(&valid));
    for (struct span rest = buf_span(&clean); rest.size;) {
        size_t size = MIN(span_index(rest, '|'), rest.size);
        if (size)
            add_code_span(out, span_head(rest, size));
        else
            buf_add_string(out, "\\|");
        rest = span_from(rest, MAX(size, 1));
    }
    buf_free(&valid);
    buf_free(&clean);
}
