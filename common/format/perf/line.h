// Tells the kinds of lines in the text of `perf script` apart.
#ifndef FORMAT_PERF_LINE_H
#define FORMAT_PERF_LINE_H

#include "format/perf/calls.h"
#include "format/perf/header.h"

enum perf_line_kind {
    PERF_LINE_COMMENT, // or a line of source code
    PERF_LINE_BLANK,
    PERF_LINE_HEADER,
    PERF_LINE_FRAME,
    PERF_LINE_DETAIL, // of the frame before it
    PERF_LINE_OTHER,
};

// It starts as {calls}, which its owner frees.
struct perf_lines {
    struct perf_calls calls;

    // The line that was last taken. A header has a call if it has a frame.
    enum perf_line_kind kind;
    struct perf_header header;
    struct perf_call call;

    // What the lines before it have shown.
    size_t blanks; // just before it
    bool follows_frame;
    bool has_flat; // the sample before had its frame in its header
    bool has_certain, has_events, has_objects, lacks_tids;
};

// Takes the next line. The header points into it.
void perf_lines_take(struct perf_lines *lines, struct span line);

// Whether `line`, the last taken, lacks an end that others of its kind had.
bool perf_lines_seem_cut(const struct perf_lines *lines, struct span line);

#endif
