#include "format/collapsed/line.h"

#include "format/header.h"

static struct collapsed_line parse_comment(struct span text)
{
    struct span value;
    span_skip(&text, "#");
    span_skip_while(&text, is_blank);
    if (header_parse(text, HEADER_EVENT, &value))
        return (struct collapsed_line){COLLAPSED_EVENT, .value = value};
    if (header_parse(text, HEADER_COUNTS, &value) && span_is(value, HEADER_TWO_COUNTS))
        return (struct collapsed_line){COLLAPSED_COUNTS, .value = value};
    if (span_is(text, HEADER_MIXED_FILES))
        return (struct collapsed_line){COLLAPSED_FILES, .value = text};
    if (header_take_caveat(text, &(struct caveats){0}))
        return (struct collapsed_line){COLLAPSED_CAVEAT, .value = text};
    // People write this one by hand, in any case and with blanks.
    struct span key = span_skip_while(&text, is_alpha);
    if (span_equal_any_case(key, span_of(HEADER_UNIT)) && header_parse(span_trim(text), "", &value))
        return (struct collapsed_line){COLLAPSED_UNIT, .value = value};
    return (struct collapsed_line){COLLAPSED_COMMENT};
}

static bool is_in_weight(char c)
{
    return is_digit(c) || c == '.' || c == 'e' || c == 'E' || c == '+' || c == '-';
}

// The demanglers ask this of every line of any text, so it stops at the first byte that no weight
// could hold.
struct collapsed_line collapsed_line_parse(struct span text)
{
    span_chop_while(&text, is_blank);
    if (text.size == 0 || span_starts(text, "# "))
        return parse_comment(text);
    struct collapsed_line line = {COLLAPSED_STACK, text};
    struct span weight = span_chop_while(&line.stack, is_in_weight);
    if (line.stack.size == 0)
        line.kind = COLLAPSED_NO_STACK;
    bool is_word =
        line.stack.size == 0 || span_chop(&line.stack, " ") || span_chop(&line.stack, "\t");
    if (is_word && decimal_parse(weight, &line.weight))
        return line;
    return span_starts(text, "#") ? parse_comment(text)
                                  : (struct collapsed_line){COLLAPSED_NO_WEIGHT};
}
