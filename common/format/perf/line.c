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

// A command may begin as a comment does.
static bool is_comment(struct span line, const struct perf_header *header)
{
    if (!span_is(line, "#") && !span_starts(line, "# ") && !span_starts(line, "|"))
        return false;
    int fields = header->has_time + (header->tid.size > 0) + (header->period.size > 0) +
                 (header->event.size > 0);
    return fields < 2 || !header->is_certain || header->command.size > PERF_COMMAND_SIZE;
}

// "  shop.c:12" is one word, as no header is.
static bool is_plain_position(struct span line)
{
    return span_skip(&line, "  ") && span_index(line, ' ') == SPAN_NONE &&
           span_chop_while(&line, is_digit).size && span_ends(line, ":");
}

// Whether the line is a header even if it could be a frame too. Without a time that takes more:
// many a message has a number and then a word with a colon, and so has "\t0000000000401000\tinsn:
// 48".
static bool is_header(const struct perf_lines *lines, bool has_tab)
{
    const struct perf_header *header = &lines->header;
    if (header->has_time || (header->record.size && header->tid.size))
        return true;
    if (has_tab && header->tid.size == 0)
        return false;
    if (header->is_certain)
        return header->period.size || !lines->has_times;
    return !lines->has_certain && header->frame.size && (header->command.size || header->tid.size);
}

// Mail and editors turn the tab into blanks, or drop it. But "3 errors (of 9)" is no frame.
static bool is_frame_without_tab(const struct perf_lines *lines)
{
    struct perf_form form = lines->call.form;
    return form.is_sure || form.is_inlined || form.is_padded ||
           (form.is_closed && !lines->has_tab_frames);
}

static enum perf_line_kind kind_of(struct perf_lines *lines, struct span line)
{
    // A command may begin with a tab too. simpleperf's tracing data has two.
    bool has_tab = span_starts(line, "\t"), has_tabs = span_starts(line, "\t\t");
    if (has_tab && !has_tabs && lines->is_in_sample && find_call(lines, line)) {
        lines->has_tab_frames = true;
        return PERF_LINE_FRAME;
    }
    if (line.size == 0 || (is_blank(line.data[0]) && span_trim(line).size == 0))
        return PERF_LINE_BLANK;
    if (lines->follows_frame && is_plain_position(line))
        return PERF_LINE_DETAIL;
    struct perf_header *header = &lines->header;
    *header = perf_layout_parse(&lines->layout, line, lines->lacks_tids);
    if (is_comment(line, header))
        return PERF_LINE_COMMENT;
    if (is_header(lines, has_tab))
        return take_header(lines);
    if (find_call(lines, line) && ((has_tab && !has_tabs) || is_frame_without_tab(lines)))
        return PERF_LINE_FRAME;
    if (!lines->has_certain && !lines->is_in_sample && header->tid.size)
        return take_header(lines);
    // Only a frame has blanks after its tab.
    if (has_tabs || (lines->follows_frame && is_blank(line.data[0]) && !span_starts(line, "\t ")))
        return PERF_LINE_DETAIL;
    return lines->has_certain ? PERF_LINE_OTHER : take_header(lines);
}

// Learns from the last line, now that it is known not to be the end of the file.
static void learn(struct perf_lines *lines)
{
    const struct perf_header *header = &lines->header;
    if (lines->kind == PERF_LINE_HEADER) {
        lines->has_certain |= header->is_certain && !header->record.size;
        lines->has_times |= header->has_time && header->tid.size;
        lines->is_in_sample = true;
        lines->has_events |= header->event.size > 0;
        lines->lacks_tids |= header->is_certain && header->tid.size == 0;
        lines->follows_frame = lines->has_flat = lines->call.frame != NO_ID;
        lines->has_objects |= lines->call.form.is_closed;
    } else if (lines->kind == PERF_LINE_FRAME) {
        lines->follows_frame = lines->is_in_sample = true;
        lines->has_flat = false;
        lines->has_objects |= lines->call.form.is_closed;
    } else if (lines->kind == PERF_LINE_OTHER) {
        lines->follows_frame = false;
    } else if (lines->kind == PERF_LINE_BLANK) {
        lines->is_in_sample = false;
    }
}

void perf_lines_take(struct perf_lines *lines, struct span line)
{
    learn(lines);
    if (lines->kind != PERF_LINE_COMMENT)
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
        return !lines->header.record.size && ((lines->has_flat && lacks_object) ||
                                              (lines->has_events && lines->header.event.size == 0));
    case PERF_LINE_OTHER:
        return lines->blanks > 0;
    default:
        return false;
    }
}

void perf_lines_free(struct perf_lines *lines)
{
    perf_calls_free(&lines->calls);
    buf_free(&lines->layout.start);
}
