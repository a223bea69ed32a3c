// Spares most headers the search for their fields. Up to the colon after its event, a header mostly
// differs from the one before it only in digits, and then it has its fields in the same columns.
#ifndef FORMAT_PERF_LAYOUT_H
#define FORMAT_PERF_LAYOUT_H

#include "base/text/buf.h"
#include "format/perf/header.h"

// It starts zeroed, and its owner frees `start`.
struct perf_layout {
    struct buf start;          // of a header, or empty
    struct perf_header header; // points into that
    bool lacks_tids;
};

// Gives what perf_header_parse does.
struct perf_header perf_layout_parse(struct perf_layout *layout, struct span line, bool lacks_tids);

#endif
