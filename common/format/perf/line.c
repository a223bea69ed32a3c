#include "format/perf/line.h"

static bool find_call(struct perf_lines *lines, struct span text)
{
    lines->call = perf_calls_find(&lines->calls, text);
    return lines->call.frame != NO_ID;
}

static enum perf_line_kind take_header(struct perf_lines *lines)
{
    if (lines->header.frame.size == 0 || !find_call(lines, lines->header.frame))
        lines->call = (struct perf_call){NO_ID};
    return PERF_LINE_HEADER;
}

static bool is_comment(struct span line)
{
    return span_is(line, "#") || span_starts(line, "# ") || span_starts(line, "|");
}

static enum perf_line_kind kind_of(struct perf_lines *lines, struct span line)
{
    if (span_starts(line, "\t") && find_call(lines, line))
        return PERF_LINE_FRAME;
    if (span_trim(line).size == 0)
        return PERF_LINE_BLANK;
    struct perf_header *header = &lines->header;
    *header = perf_header_parse(line, lines->lacks_tids);
    // A command may begin as a comment does.
    if (is_comment(line) &&
        !(header->is_certain && header->tid.size && header->period.size && header->event.size))
        return PERF_LINE_COMMENT;
    if (header->is_certain || (!lines->has_certain && header->frame.size && header->command.size))
        return take_header(lines);
    // Mail and editors turn the tab into blanks, or drop it.
    if (find_call(lines, line) && (lines->call.form.is_closed || lines->call.form.is_padded))
        return PERF_LINE_FRAME;
    if (lines->follows_frame && is_blank(line.data[0]))
        return PERF_LINE_DETAIL;
    return lines->has_certain ? PERF_LINE_OTHER : take_header(lines);
}

// Learns from the last line, now that it is known not to be the end of the file.
static void learn(struct perf_lines *lines)
{
    const struct perf_header *header = &lines->header;
    if (lines->kind == PERF_LINE_HEADER) {
        lines->has_certain |= header->is_certain;
        lines->has_events |= header->event.size > 0;
        lines->lacks_tids |= header->is_certain && header->tid.size == 0;
        lines->follows_frame = lines->has_flat = lines->call.frame != NO_ID;
        lines->has_objects |= lines->call.form.is_closed;
    } else if (lines->kind == PERF_LINE_FRAME) {
        lines->follows_frame = true;
        lines->has_flat = false;
        lines->has_objects |= lines->call.form.is_closed;
    } else if (lines->kind == PERF_LINE_OTHER) {
        lines->follows_frame = false;
    }
}

void perf_lines_take(struct perf_lines *lines, struct span line)
{
    learn(lines);
    lines->blanks = lines->kind == PERF_LINE_BLANK ? lines->blanks + 1 : 0;
    lines->kind = kind_of(lines, line);
}

bool perf_lines_seem_cut(const struct perf_lines *lines, struct span line)
{
    bool lacks_object = lines->has_objects && !lines->call.form.is_closed;
    switch (lines->kind) {
    case PERF_LINE_BLANK:
        return span_starts(line, "\t");
    case PERF_LINE_FRAME:
        return lacks_object;
    case PERF_LINE_HEADER:
        return !lines->header.is_record && ((lines->has_flat && lacks_object) ||
                                            (lines->has_events && lines->header.event.size == 0));
    case PERF_LINE_OTHER:
        return lines->blanks > 0;
    default:
        return false;
    }
}
