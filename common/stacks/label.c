#include "stacks/label.h"

#include "names/syntax.h"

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

static bool chop_line(struct span *text, uint64_t *line)
{
    return chop_number(text, line) && span_chop(text, ":");
}

static bool parse_v8(struct span label, struct frame *frame)
{
    if (!parse_position(label, frame) || !chop_line(&frame->file, &frame->line))
        return false;
    frame->function.file = frame->file;
    return frame->file.size > 0;
}

// Other names have a dash and a number too, as in "GET - example.com:8080".
static bool is_ruby_file(struct span file)
{
    static const char *const endings[] = {".rb", ".erb", ".rake", ".ru", ".gemspec"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (span_ends(file, endings[i]))
            return true;
    return span_starts(file, "/") || span_starts(file, "<internal:");
}

static bool parse_rbspy(struct span label, struct frame *frame)
{
    size_t dash = chop_line(&label, &frame->line) ? span_find(label, " - ") : SPAN_NONE;
    if (dash == SPAN_NONE || dash == 0)
        return false;
    frame->file = span_from(label, dash + strlen(" - "));
    frame->function = (struct function){span_head(label, dash), frame->file};
    return is_ruby_file(frame->file);
}

// Takes off a mark such as "_[j]", which says how the JVM ran the method.
static void chop_frame_type(struct span *text)
{
    struct span rest = *text;
    if (span_chop(&rest, "]") && span_chop_while(&rest, is_alnum).size == 1 &&
        span_chop(&rest, "_["))
        *text = rest;
}

static bool parse_async_profiler(struct span label, struct frame *frame)
{
    chop_frame_type(&label);
    if (!chop_line(&label, &frame->line))
        return false;
    chop_frame_type(&label);
    frame->function = (struct function){label};
    return name_is_java_method(label);
}

bool label_parse_foreign(struct span label, struct frame *frame)
{
    static bool (*const parsers[])(struct span, struct frame *) = {parse_v8, parse_rbspy,
                                                                   parse_async_profiler};
    for (size_t i = 0; i < COUNT_OF(parsers); i++) {
        struct frame parsed = {0};
        if (parsers[i](label, &parsed)) {
            *frame = parsed;
            return true;
        }
    }
    return false;
}
