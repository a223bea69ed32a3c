//     "c" 1#2 "my fun" 1#9 "l[["a b"]]" 2#4
//
// R escapes nothing. A name ends at a quote that is followed by a blank and then by another quote,
// a position, or the end of the line. The quotes inside a name are those of R's strings, and so
// come in pairs.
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

// The index of a quote that opens another line's frames in the middle of `name`, or SPAN_NONE.
static size_t find_stray_quote(struct span name)
{
    size_t last = SPAN_NONE;
    bool odd = false;
    for (size_t i = span_index(name, '"') == SPAN_NONE ? name.size : 0; i < name.size; i++) {
        const char *c = name.data + i;
        if (*c == '\\') {
            i++;
        } else if (*c == '"') {
            bool between_words = i > 1 && last == i - 1 && is_alnum(c[-2]) && i + 1 < name.size;
            odd = between_words || !odd;
            last = i;
        }
    }
    return odd ? last : SPAN_NONE;
}

// What follows the stray quote at this index, with the position before it, if a sample can begin
// so.
static struct span glued_frames(struct span text, size_t quote)
{
    struct span before = span_head(text, quote);
    if (!rprof_sample_starts(span_from(text, quote)))
        return span_of("");
    bool has_position = span_chop(&before, " ") && span_chop_while(&before, is_digit).size &&
                        span_chop(&before, "#") && span_chop_while(&before, is_digit).size;
    return span_from(text, has_position ? before.size : quote);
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
        sample->last_item_size = text.size + blanks.size;
        if (!in_name) {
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
        size_t stray = in_name ? SPAN_NONE : find_stray_quote(span_head(text, size));
        if (stray != SPAN_NONE) {
            sample->glued = glued_frames((struct span){text.data, text.size + blanks.size}, stray);
            return RPROF_GLUED;
        }
        extend_name(sample, span_head(text, size));
        text = span_from(text, size + 1);
        if (!span_skip(&text, " ") && blanks.size == 0)
            return RPROF_UNSURE;
        in_name = false;
    }
    return RPROF_COMPLETE;
}

void rprof_sample_begin(struct rprof_sample *sample, struct span line)
{
    sample->frames.count = sample->names.size = sample->last_item_size = 0;
    sample->top_level = (struct rprof_position){0};
    sample->progress = parse(sample, line, false);
}

void rprof_sample_continue(struct rprof_sample *sample, struct span line)
{
    extend_name(sample, span_of(sample->progress == RPROF_UNSURE ? "\"\n" : "\n"));
    sample->progress = parse(sample, line, true);
}

void rprof_sample_free(struct rprof_sample *sample)
{
    free(sample->frames.at);
    buf_free(&sample->names);
}
