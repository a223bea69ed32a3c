#include "format/perf/header.h"

#include "base/mem.h"
#include "format/perf/field.h"
#include "format/perf/frame.h"

// A time has microseconds at least, and no code is mapped in the first 64 KiB.
enum { TIME_DECIMALS = 6, LEAST_ADDRESS_DIGITS = 5 };

#define RECORD "PERF_RECORD_"
#define DEFERRED "DEFERRED CALLCHAIN"

static bool is_mode_letter(char c)
{
    return c == 'K' || c == 'U' || c == 'H' || c == 'G' || c == 'g';
}

// Takes off what -F +misc and +tod put after the ids, and the CPU. Says whether there was any.
static bool chop_extras(struct span *before)
{
    size_t size = before->size;
    if (!span_ends(*before, "]") && is_time_of_day(last_word(*before))) {
        chop_field(before);
        chop_field(before);
    }
    struct span rest = *before;
    if (span_chop_while(&rest, is_mode_letter).size && span_chop_while(&rest, is_blank).size &&
        (is_ids(last_word(rest)) || is_cpu(last_word(rest))))
        *before = rest;
    if (span_ends(*before, "]") && is_cpu(last_word(*before)))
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

struct span perf_header_find_frame(struct span after)
{
    span_chop_while(&after, is_blank);
    struct span frame = find_frame(after), rest = after;
    // A frame whose blanks have been squeezed still shows by its object.
    if (!frame.size && span_ends(rest, ")") && is_hex_word(span_word(&rest)))
        return span_trim(after);
    return frame;
}

// `after` is all that follows "[cookie:".
static struct span cookie_of(struct span after)
{
    span_skip_while(&after, is_blank);
    return span_skip_while(&after, is_hex_digit);
}

static void parse_after_time(struct span after, struct perf_header *header)
{
    struct span rest = after;
    struct perf_field field = skip_field(&rest);
    struct span text = span_between(field.text.data, after.data + after.size);
    if (span_starts(text, RECORD)) {
        header->record = text;
        return;
    }
    if (span_skip(&text, DEFERRED " [cookie:")) {
        header->cookie = cookie_of(text);
        return;
    }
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
    header->frame = perf_header_find_frame(after);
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

static struct perf_header empty_header(struct span line)
{
    struct span none = span_head(line, 0);
    return (struct perf_header){none, none, none, none, none, .record = none, .cookie = none};
}

// Whether a word with a colon that comes after `before` can be an event.
static bool ends_in_field(struct span before)
{
    if (chop_extras(&before))
        return true;
    struct perf_field field = chop_field(&before);
    return is_ids(field.text) && field.width >= TID_WIDTH;
}

// Logs have times too, and ftrace has events after them, but no tid of its own and no period.
static bool is_timed_sample(const struct perf_header *header, struct span time, struct span after)
{
    bool has_tid = header->tid.size, has_period = header->period.size;
    if (span_chop_while(&time, is_digit).size < TIME_DECIMALS)
        return has_tid && has_period && header->event.size;
    if (header->event.size)
        return has_tid || has_period;
    return header->frame.size || (has_tid && (has_period || after.size == 0));
}

// Reads the line as if the colon at `at` ended its time or its event, and says whether it can.
static bool parse_at(struct span line, size_t at, bool lacks_tids, struct perf_header *header)
{
    struct span before = span_head(line, at), word = chop_field(&before).text;
    struct span after = span_from(line, at + 1);
    bool has_time = is_time(word);
    bool is_deferred = span_is(word, "[cookie") && span_chop(&before, DEFERRED);
    if (!has_time && !is_deferred && (span_is_digits(word) || !ends_in_field(before)))
        return false;
    *header = empty_header(line);
    header->is_certain = true;
    header->has_time = has_time;
    span_chop_while(&before, is_blank);
    parse_start(before, has_time || is_deferred, lacks_tids, header);
    if (has_time) {
        parse_after_time(after, header);
        header->is_sure = is_timed_sample(header, word, after);
    } else if (is_deferred) {
        header->cookie = cookie_of(after);
    } else if (span_starts(word, RECORD)) {
        header->record = span_from(line, at - word.size);
    } else {
        header->event = word;
        header->frame = perf_header_find_frame(after);
    }
    return true;
}

static void parse_without_colon(struct span line, bool lacks_tids, struct perf_header *header)
{
    header->frame = find_frame(line);
    struct span before = span_head(line, line.size - header->frame.size);
    span_chop_while(&before, is_blank);
    if (span_chop(&before, ":"))
        header->event = chop_field(&before).text;
    parse_start(before, false, lacks_tids, header);
    size_t at = span_find(line, " " RECORD);
    if (at != SPAN_NONE && line.data + at > header->command.data)
        header->record = span_from(line, at + 1);
}

// Whether `other` is a better reading of a line than `header`, whose colon is at `colon`.
static bool has_colon_in_command(const struct perf_header *other, const struct perf_header *header,
                                 const char *colon)
{
    struct span command = other->command;
    if (command.size > PERF_COMMAND_SIZE || command.data + command.size <= colon)
        return false;
    // The period after a time could pass for a tid.
    return other->has_time || (other->tid.size && (other->period.size || !header->period.size));
}

// A command may have colons too, as "tmux: server" has, and even what seems to be a tid and a time.
// So while the colon that fits could still be in a command, the rest of the line is tried too.
static void parse_fields(struct span line, bool lacks_tids, struct perf_header *header)
{
    size_t command_end = line.size - span_trim(line).size + PERF_COMMAND_SIZE;
    size_t colon = 0;
    while ((colon = find_colon(line, colon)) < line.size &&
           !parse_at(line, colon, lacks_tids, header))
        colon++;
    if (colon == line.size)
        parse_without_colon(line, lacks_tids, header);
    header->is_settled = colon >= command_end && header->is_sure && header->event.size;
    for (size_t at = colon; at < MIN(command_end, line.size);) {
        struct perf_header other = empty_header(line);
        if ((at = find_colon(line, at + 1)) < line.size)
            parse_at(line, at, lacks_tids, &other);
        else
            parse_without_colon(line, lacks_tids, &other);
        if (has_colon_in_command(&other, header, line.data + colon)) {
            *header = other;
            colon = at;
        }
    }
}

// Where no frames follow, perf pads the command on its left. A table may have such a column too, so
// the other fields must be as perf writes them.
static bool is_padded(struct span line, const struct perf_header *header)
{
    struct span command = header->command, frame = header->frame;
    if (command.size == 0 || command.size > PERF_COMMAND_SIZE ||
        command.data + command.size != line.data + PERF_COMMAND_SIZE + 1)
        return false;
    if (span_word(&frame).size >= LEAST_ADDRESS_DIGITS && frame.size)
        return true;
    return header->is_certain && (header->has_time || span_ends(line, ":"));
}

struct perf_header perf_header_parse(struct span line, bool lacks_tids)
{
    struct perf_header header = empty_header(line);
    span_chop_while(&line, is_blank);
    parse_fields(line, lacks_tids, &header);
    header.is_sure = header.is_sure || is_padded(line, &header);
    return header;
}
