#include "format/perf/header.h"

#include "format/perf/frame.h"

// The least widths to which perf pads its numbers. They tell one from another where it stands
// alone.
enum { TID_WIDTH = 5, PERIOD_WIDTH = 10 };

// A word, and the columns that it fills with all but one of the blanks before it.
struct perf_field {
    struct span text;
    size_t width;
};

// `before` ends in no blank, and afterwards neither does what is left of it.
static struct perf_field chop_field(struct span *before)
{
    struct span text = span_chop_while(before, is_not_blank);
    size_t blanks = span_chop_while(before, is_blank).size;
    return (struct perf_field){text, text.size + blanks - (before->size > 0)};
}

static struct perf_field skip_field(struct span *after)
{
    size_t blanks = span_skip_while(after, is_blank).size;
    struct span text = span_skip_while(after, is_not_blank);
    return (struct perf_field){text, text.size + blanks - (blanks > 0)};
}

static struct span last_word(struct span text)
{
    return span_chop_while(&text, is_not_blank);
}

// "4712" or "4711/4712". perf writes -1 for a thread that has just ended.
static bool is_ids(struct span word)
{
    do
        if (!span_skip(&word, "-1") && !span_skip_while(&word, is_digit).size)
            return false;
    while (span_skip(&word, "/"));
    return word.size == 0;
}

static bool is_cpu(struct span word)
{
    return span_skip(&word, "[") && span_chop(&word, "]") && is_ids(word);
}

// "12.500000"
static bool is_time(struct span word)
{
    return span_skip_while(&word, is_digit).size && span_skip(&word, ".") && span_is_digits(word);
}

// -F +tod writes "2026-12-27 14:08:33.123456".
static bool is_time_of_day(struct span word)
{
    return span_skip_while(&word, is_digit).size && span_skip(&word, ":") &&
           span_skip_while(&word, is_digit).size && span_skip(&word, ":") && is_time(word);
}

static bool is_mode_letter(char c)
{
    return c == 'K' || c == 'U' || c == 'H' || c == 'G' || c == 'g';
}

// Takes off what -F +misc and +tod put after the ids, and the CPU. Says whether there was any.
static bool chop_extras(struct span *before)
{
    size_t size = before->size;
    if (is_time_of_day(last_word(*before))) {
        chop_field(before);
        chop_field(before);
    }
    struct span rest = *before, mode = chop_field(&rest).text;
    if (span_skip_while(&mode, is_mode_letter).size && mode.size == 0 &&
        (is_ids(last_word(rest)) || is_cpu(last_word(rest))))
        *before = rest;
    if (is_cpu(last_word(*before)))
        chop_field(before);
    return before->size < size;
}

// `before` is all that comes before the time, or where that is missing, before the event.
static void parse_start(struct span before, bool has_time, bool lacks_tids,
                        struct perf_header *header)
{
    struct span rest = before;
    struct perf_field field = chop_field(&rest);
    if (!has_time && span_is_digits(field.text)) {
        struct span ahead = rest;
        bool follows_ids =
            chop_extras(&ahead) || (is_ids(last_word(rest)) && span_contains(last_word(rest), "/"));
        if (follows_ids || field.width >= PERIOD_WIDTH) {
            header->period = field.text;
            before = rest;
        }
    }
    chop_extras(&before);
    rest = before;
    field = chop_field(&rest);
    if (is_ids(field.text) && (field.width >= TID_WIDTH || (rest.size && !lacks_tids))) {
        header->tid = span_basename(field.text);
        before = rest;
    }
    header->command = span_trim(before);
}

static bool is_hex_word(struct span word)
{
    return span_skip_while(&word, is_hex_digit).size && word.size == 0;
}

// The text from the last address that fills its column, or none. Other addresses may come before
// it.
static struct span find_frame(struct span text)
{
    struct span frame = span_from(text, text.size);
    for (struct span rest = text; rest.size;) {
        struct perf_field field = skip_field(&rest);
        if (field.width >= PERF_ADDRESS_WIDTH && is_hex_word(field.text) &&
            (rest.size || !frame.size))
            frame = span_between(field.text.data, text.data + text.size);
    }
    return frame;
}

// `after` is all that follows the event, or would.
static void parse_end(struct span after, struct perf_header *header)
{
    header->frame = find_frame(after);
    // A frame whose blanks have been squeezed still shows by its object.
    struct span rest = after;
    if (!header->frame.size && is_hex_word(span_word(&rest)) && span_ends(rest, ")"))
        header->frame = span_trim(after);
}

static void parse_after_time(struct span after, struct perf_header *header)
{
    struct span rest = after;
    struct perf_field field = skip_field(&rest);
    header->is_record = span_starts(field.text, "PERF_RECORD_");
    if (span_is_digits(field.text)) {
        struct span ahead = rest;
        if (field.width < PERF_ADDRESS_WIDTH || span_ends(span_word(&ahead), ":")) {
            header->period = field.text;
            after = rest;
            field = skip_field(&rest);
        }
    }
    if (span_chop(&field.text, ":")) {
        header->event = field.text;
        after = rest;
    }
    parse_end(after, header);
}

// The index of the first colon that ends a word, from `start` on, or the line's size.
static size_t find_colon(struct span line, size_t start)
{
    for (size_t step; (step = span_index(span_from(line, start), ':')) != SPAN_NONE;) {
        start += step + 1;
        if (start == line.size || is_blank(line.data[start]))
            return start - 1;
    }
    return line.size;
}

struct perf_header perf_header_parse(struct span line, bool lacks_tids)
{
    struct span none = span_head(line, 0);
    struct perf_header header = {none, none, none, none, none};
    span_chop_while(&line, is_blank);
    // A command may have such a colon too, as "tmux: server" has.
    for (size_t at = 0; (at = find_colon(line, at)) < line.size; at++) {
        struct span before = span_head(line, at), word = chop_field(&before).text, ids = before;
        bool has_time = is_time(word);
        if (!has_time && !is_ids(last_word(before)) && !chop_extras(&ids))
            continue;
        parse_start(before, has_time, lacks_tids, &header);
        if (has_time) {
            parse_after_time(span_from(line, at + 1), &header);
        } else {
            header.event = word;
            header.is_record = span_starts(word, "PERF_RECORD_");
            parse_end(span_from(line, at + 1), &header);
        }
        header.is_certain = true;
        return header;
    }
    header.frame = find_frame(line);
    struct span before = span_head(line, line.size - header.frame.size);
    span_chop_while(&before, is_blank);
    if (span_chop(&before, ":"))
        header.event = chop_field(&before).text;
    parse_start(before, false, lacks_tids, &header);
    header.is_record = span_contains(line, " PERF_RECORD_");
    return header;
}
