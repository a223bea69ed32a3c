//     "c" 1#2 "my fun" 1#9 "l[["a b"]]" 2#4
//
// R escapes nothing. A name ends at a quote that is followed by a blank and then by another quote,
// a position, or the end of the line. The quotes inside a name are those of R's strings, and so
// come in pairs. One that does not is where a sample was cut, and the next one begins:
//
//     "tax" "bu"label" "sell"
#include "format/rprof/sample.h"

static bool skip_position(struct span *text, struct rprof_position *position)
{
    struct span rest = *text;
    struct rprof_position found;
    if (!span_skip_number(&rest, &found.file) || !span_skip(&rest, "#") ||
        !span_skip_number(&rest, &found.line) || (rest.size && !span_skip(&rest, " ")))
        return false;
    *position = found;
    *text = rest;
    return true;
}

bool rprof_sample_starts(struct span line)
{
    struct rprof_position position;
    return (span_starts(line, "\"") && !span_starts(line, "\" ")) ||
           skip_position(&line, &position);
}

// The length of the name at the front of `text`, or SPAN_NONE if it does not end on this line.
static size_t name_size(struct span text)
{
    struct rprof_position position;
    for (size_t at = 0, step; (step = span_index(span_from(text, at), '"')) != SPAN_NONE; at++) {
        at += step;
        struct span rest = span_from(text, at + 1);
        if (rest.size == 0 ||
            (span_skip(&rest, " ") && (span_starts(rest, "\"") || skip_position(&rest, &position))))
            return at;
    }
    return SPAN_NONE;
}

// The index of the last quote in `text` that no backslash escapes, or SPAN_NONE.
static size_t find_opening_quote(struct span text)
{
    for (size_t at; (at = span_last_index(text, '"')) != SPAN_NONE;) {
        bool escaped = false;
        for (text.size = at; span_chop(&text, "\\");)
            escaped = !escaped;
        if (!escaped)
            return at;
    }
    return SPAN_NONE;
}

// The index of the last quote in `name` that belongs to no string, or SPAN_NONE. The search goes
// backwards, since only what follows a cut is known to be whole.
static size_t find_stray_quote(struct span name)
{
    struct span after_string = span_of(" \t\n,;:)]}=!?'");
    if (name.size == RPROF_OLD_NAME || span_index(name, '"') == SPAN_NONE)
        return SPAN_NONE;
    struct span rest = name;
    for (size_t at; (at = span_last_index(rest, '"')) != SPAN_NONE;) {
        if (at + 1 < name.size && span_index(after_string, name.data[at + 1]) == SPAN_NONE)
            return at;
        rest.size = find_opening_quote(span_head(rest, at));
        if (rest.size == SPAN_NONE)
            return at;
    }
    return SPAN_NONE;
}

static struct span last_name(const struct rprof_sample *sample)
{
    return span_from(buf_span(&sample->names), VEC_LAST(sample->frames).start);
}

// Drops all before the stray quote at this index of the last name, but for a position. `unread`
// bytes follow that name. Returns whether a sample can begin there.
static bool begin_again(struct rprof_sample *sample, size_t quote, size_t unread)
{
    struct span name = last_name(sample), before = span_head(name, quote);
    if (quote + 1 == name.size || !rprof_sample_starts(span_from(name, quote)))
        return false;
    bool has_position = span_chop(&before, " ") && span_chop_while(&before, is_digit).size &&
                        span_chop(&before, "#") && span_chop_while(&before, is_digit).size;
    struct span kept = span_from(name, has_position ? before.size : quote);
    struct rprof_frame frame = {0, name.size - quote - 1};
    sample->size = kept.size + unread;
    sample->last_item_start = 0;
    skip_position(&kept, &frame.position);
    memmove(sample->names.data, name.data + quote + 1, frame.size);
    sample->names.size = frame.size;
    sample->frames.at[0] = frame;
    sample->frames.count = 1;
    sample->pieces++;
    return true;
}

static void extend_name(struct rprof_sample *sample, struct span more)
{
    buf_add(&sample->names, more);
    VEC_LAST(sample->frames).size += more.size;
}

static enum rprof_progress parse(struct rprof_sample *sample, struct span line, bool in_name)
{
    struct span text = line, blanks = span_chop_while(&text, is_blank);
    while (in_name || text.size) {
        if (!in_name) {
            sample->last_item_start = sample->size - text.size - blanks.size;
            if (skip_position(&text, &sample->top_level))
                continue;
            if (!span_skip(&text, "\""))
                return RPROF_MALFORMED;
            VEC_PUSH(sample->frames,
                     (struct rprof_frame){sample->names.size, 0, sample->top_level});
            sample->top_level = (struct rprof_position){0};
        }
        size_t size = name_size(text);
        if (size == SPAN_NONE) {
            extend_name(sample, (struct span){text.data, text.size + blanks.size});
            return RPROF_IN_NAME;
        }
        extend_name(sample, span_head(text, size));
        size_t unread = text.size - size + blanks.size;
        text = span_from(text, size + 1);
        if (!span_skip(&text, " ") && blanks.size == 0)
            return RPROF_UNSURE;
        size_t stray = find_stray_quote(last_name(sample));
        if (stray != SPAN_NONE && !begin_again(sample, stray, unread))
            return RPROF_MALFORMED;
        in_name = false;
    }
    return RPROF_COMPLETE;
}

void rprof_sample_begin(struct rprof_sample *sample, struct span line)
{
    sample->frames.count = sample->names.size = sample->last_item_start = sample->pieces = 0;
    sample->size = line.size;
    sample->top_level = (struct rprof_position){0};
    sample->progress = parse(sample, line, false);
}

void rprof_sample_continue(struct rprof_sample *sample, struct span line)
{
    extend_name(sample, span_of(sample->progress == RPROF_UNSURE ? "\"\n" : "\n"));
    sample->size += line.size + 1;
    sample->progress = parse(sample, line, true);
}

bool rprof_sample_can_end(const struct rprof_sample *sample)
{
    return sample->progress == RPROF_UNSURE && find_stray_quote(last_name(sample)) == SPAN_NONE;
}

void rprof_sample_free(struct rprof_sample *sample)
{
    free(sample->frames.at);
    buf_free(&sample->names);
}
