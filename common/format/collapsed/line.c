#include "format/collapsed/line.h"

struct collapsed_line collapsed_line_parse(struct span text)
{
    span_chop_while(&text, is_blank);
    struct collapsed_line line = {COLLAPSED_COMMENT, text};
    if (text.size == 0 || span_starts(text, "# "))
        return line;
    line.word = span_chop_while(&line.stack, is_not_blank);
    if (!decimal_parse(line.word, &line.weight)) {
        line.kind = span_starts(text, "#") ? COLLAPSED_COMMENT : COLLAPSED_NO_WEIGHT;
    } else if (line.stack.size == 0) {
        line.kind = COLLAPSED_NO_STACK;
    } else {
        line.kind = COLLAPSED_STACK;
        line.stack.size--;
    }
    return line;
}
