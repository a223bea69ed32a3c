// Tells the kinds of lines in the text of `perf script` apart.
#ifndef FORMAT_PERF_LINE_H
#define FORMAT_PERF_LINE_H

#include "format/perf/calls.h"
#include "format/perf/layout.h"

enum perf_line_kind {
    PERF_LINE_COMMENT, // or a line of source code
    PERF_LINE_BLANK,
    PERF_LINE_HEADER,
    PERF_LINE_FRAME,
    PERF_LINE_DETAIL, // of the frame before it
    PERF_LINE_OTHER,
};

// It starts as {calls}.
struct perf_lines {
    struct perf_calls calls;
    struct perf_layout layout;

    // The line that was last taken. A header has a call if it has a frame.
    enum perf_line_kind kind;
    struct perf_header header;
    struct perf_call call;

    // What the lines before it have shown.
    size_t blanks;     // just before it, but for comments
    bool is_in_sample; // a header or a frame has come since the last blank line
    bool follows_frame;
    bool has_flat; // the sample before had its frame in its header
    bool has_certain, has_times, has_events, has_objects, has_tab_frames, lacks_tids;
};

// Takes the next line. The header points into it.
void perf_lines_take(struct perf_lines *lines, struct span line);

// Takes the line only if it is a further frame of a sample, and has been seen before, as most have.
static inline bool perf_lines_take_known(struct perf_lines *lines, struct span line)
{
    if (lines->kind != PERF_LINE_FRAME || !span_starts(line, "\t") || span_starts(line, "\t\t"))
        return false;
    struct perf_call call = perf_calls_recall(&lines->calls, line);
    if (call.frame == NO_ID)
        return false;
    lines->has_objects |= lines->call.form.is_closed;
    lines->blanks = 0;
    lines->call = call;
    return true;
}

// Whether `line`, the last taken, lacks an end that others of its kind had.
bool perf_lines_seem_cut(const struct perf_lines *lines, struct span line);

void perf_lines_free(struct perf_lines *lines);

#endif
