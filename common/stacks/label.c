#include "stacks/label.h"

// Takes a number off the end, if it is written as we would write it.
static bool chop_number(struct span *text, uint64_t *number)
{
    struct span digits = span_chop_while(text, is_digit);
    return span_to_number(digits, number) && *number <= INT64_MAX &&
           (digits.size == 1 || digits.data[0] != '0');
}

static bool parse_thread(struct span label, struct frame *frame)
{
    uint64_t tid;
    if (!span_skip(&label, "[") || !span_chop(&label, "]") || !chop_number(&label, &tid) ||
        !span_chop(&label, " tid="))
        return false;
    frame->function = (struct function){label, .number = tid, .kind = FUNCTION_THREAD};
    return true;
}

static bool parse_position(struct span label, struct frame *frame)
{
    uint64_t line;
    if (!span_chop(&label, ")") || !chop_number(&label, &line) || !span_chop(&label, ":") ||
        (line == 0 && span_ends(label, " (")))
        return false;
    // Paths hold parentheses too, as in "C:/Program Files (x86)/a.R".
    size_t open = 1;
    for (size_t at = label.size; at-- > 2;) {
        open += label.data[at] == ')';
        open -= label.data[at] == '(' && open > 0;
        if (open == 0 && span_ends(span_head(label, at + 1), " (")) {
            frame->file = span_from(label, at + 1);
            frame->line = line;
            frame->function = (struct function){span_head(label, at - 1), frame->file};
            return true;
        }
    }
    return false;
}

struct frame label_parse(struct span label)
{
    struct frame frame = {{label}, .labelled = true};
    if (!parse_position(label, &frame))
        parse_thread(label, &frame);
    return frame;
}

uint32_t label_add(struct frames *frames, uint32_t label)
{
    struct span text = intern_get(&frames->functions.strings, label);
    if (span_ends(text, ")") || span_ends(text, "]"))
        return frames_add(frames, label_parse(text));
    // Most labels are just a name, which need not be looked up again.
    uint32_t function =
        functions_add_record(&frames->functions, (struct function_record){.name = label});
    return frames_add_record(frames, (struct frame_record){.function = function, .labelled = true});
}
