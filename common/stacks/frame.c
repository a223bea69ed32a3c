#include "stacks/frame.h"

#include "base/utf8.h"

void frame_add_safe(struct buf *out, struct span name)
{
    size_t start = out->size;
    // Readers drop a byte-order mark at the start of a line.
    while (span_skip(&name, UTF8_BOM))
        continue;
    buf_add_one_line(out, name.size ? name : span_of(FRAME_UNKNOWN));
    buf_replace(out, start, ';', ':');

    // flamegraph.pl takes "step 2 5" for a frame with two counts.
    struct span safe = span_from(buf_span(out), start), stem = safe;
    if (span_chop_while(&stem, is_digit).size && span_chop(&stem, " "))
        out->data[start + stem.size] = '_';
    // At the start of a line, these would read as a comment.
    if (span_starts(safe, "# "))
        out->data[start + 1] = '_';
    else if (span_is(safe, "#"))
        buf_add_char(out, '_');
}

static bool is_hex_digit(char c)
{
    return hex_value(c) >= 0;
}

bool frame_is_address(struct span name)
{
    return span_skip(&name, "0x") && span_skip_while(&name, is_hex_digit).size && name.size == 0;
}

void frame_add_thread(struct buf *out, struct span name, uint64_t tid)
{
    buf_add_char(out, '[');
    buf_add(out, name);
    buf_add_string(out, " tid=");
    buf_add_number(out, tid);
    buf_add_char(out, ']');
}

bool frame_parse_thread(struct span frame, struct span *name, uint64_t *tid)
{
    if (!span_skip(&frame, "[") || !span_chop(&frame, "]"))
        return false;
    struct span digits = span_chop_while(&frame, is_digit);
    if (!span_chop(&frame, " tid=") || !span_to_number(digits, tid))
        return false;
    *name = frame;
    return true;
}

void frame_add_position(struct buf *out, struct span file, uint64_t line)
{
    buf_add_string(out, " (");
    buf_add(out, file);
    buf_add_char(out, ':');
    buf_add_number(out, line);
    buf_add_char(out, ')');
}

bool frame_parse_position(struct span frame, struct span *name, struct span *file, uint64_t *line)
{
    if (!span_chop(&frame, ")"))
        return false;
    struct span digits = span_chop_while(&frame, is_digit);
    uint64_t number;
    if (!span_chop(&frame, ":") || !span_to_number(digits, &number) || number > INT64_MAX)
        return false;
    // Paths hold parentheses too, as in "C:/Program Files (x86)/a.R".
    size_t open = 1;
    for (size_t at = frame.size; at-- > 2;) {
        open += frame.data[at] == ')';
        open -= frame.data[at] == '(' && open > 0;
        if (open == 0 && frame.data[at] == '(' && frame.data[at - 1] == ' ') {
            *name = span_head(frame, at - 1);
            *file = span_from(frame, at + 1);
            *line = number;
            return true;
        }
    }
    return false;
}
