#include "format/collapsed/line.h"

static struct collapsed_line parse_comment(struct span text)
{
    span_skip(&text, "#");
    span_skip_while(&text, is_blank);
    if (span_skip(&text, COLLAPSED_UNIT_KEY))
        return (struct collapsed_line){COLLAPSED_UNIT, .word = span_trim(text)};
    return (struct collapsed_line){COLLAPSED_COMMENT};
}

struct collapsed_line collapsed_line_parse(struct span text)
{
    span_chop_while(&text, is_blank);
    if (text.size == 0 || span_starts(text, "# "))
        return parse_comment(text);
    struct collapsed_line line = {COLLAPSED_STACK, text};
    line.word = span_chop_while(&line.stack, is_not_blank);
    if (!decimal_parse(line.word, &line.weight)) {
        if (span_starts(text, "#"))
            return parse_comment(text);
        line.kind = COLLAPSED_NO_WEIGHT;
    } else if (line.stack.size == 0) {
        line.kind = COLLAPSED_NO_STACK;
    } else {
        line.stack.size--;
    }
    return line;
}
