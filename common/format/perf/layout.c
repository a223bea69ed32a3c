#include "format/perf/layout.h"

static bool fits(struct span start, struct span line)
{
    if (start.size == 0 || line.size < start.size ||
        (line.size > start.size && !is_blank(line.data[start.size])))
        return false;
    for (size_t at = 0;; at++) {
        at += span_shared_prefix(span_from(start, at), span_from(line, at));
        if (at == start.size)
            return true;
        // "-1" is a tid, and "-2" is none.
        if (!is_digit(start.data[at]) || !is_digit(line.data[at]) ||
            span_ends(span_head(start, at), "-"))
            return false;
    }
}

// The header of the line at `from`, for the line at `to`.
static struct perf_header move(struct perf_header header, const char *from, const char *to)
{
    header.command.data = to + (header.command.data - from);
    header.tid.data = to + (header.tid.data - from);
    header.period.data = to + (header.period.data - from);
    header.event.data = to + (header.event.data - from);
    header.frame = header.record = header.cookie = (struct span){to, 0};
    return header;
}

struct perf_header perf_layout_parse(struct perf_layout *layout, struct span line, bool lacks_tids)
{
    struct span start = buf_span(&layout->start);
    if (lacks_tids == layout->lacks_tids && fits(start, line)) {
        struct perf_header header = move(layout->header, start.data, line.data);
        header.frame = perf_header_find_frame(span_from(line, start.size));
        return header;
    }
    struct perf_header header = perf_header_parse(line, lacks_tids);
    if (header.is_settled) {
        buf_set(&layout->start, span_between(line.data, header.event.data + header.event.size + 1));
        layout->header = move(header, line.data, buf_span(&layout->start).data);
        layout->lacks_tids = lacks_tids;
    }
    return header;
}
