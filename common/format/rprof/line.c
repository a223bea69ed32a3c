#include "format/rprof/line.h"

#include "base/io/input.h"
#include "format/rprof/sample.h"

bool rprof_skip_heap(struct span *line, uint64_t heap[4])
{
    struct span rest = *line;
    for (int i = 0; i < 4; i++)
        if (!span_skip(&rest, ":") || !span_skip_number(&rest, &heap[i]))
            return false;
    *line = rest;
    return span_skip(line, ":");
}

bool rprof_skip_allocation(struct span *line, uint64_t *bytes)
{
    struct span rest = *line;
    *bytes = 0;
    if (!span_skip(&rest, "new page:") &&
        !(span_skip_number(&rest, bytes) && span_skip(&rest, " :")))
        return false;
    *line = rest;
    return true;
}

bool rprof_chop_header(struct span *line, uint64_t *interval, bool *has_memory)
{
    struct span rest = *line;
    span_chop_while(&rest, is_blank);
    if (!span_to_number(span_chop_while(&rest, is_digit), interval) ||
        !span_chop(&rest, "sample.interval="))
        return false;
    span_chop(&rest, "line profiling: ");
    span_chop(&rest, "GC profiling: ");
    *has_memory = span_chop(&rest, "memory profiling: ");
    *line = rest;
    return true;
}

bool rprof_skip_file_number(struct span *line, uint64_t *number)
{
    struct span rest = *line;
    if (!span_skip(&rest, "#File ") || !span_skip_number(&rest, number) || !span_skip(&rest, ":"))
        return false;
    *line = span_trim(rest);
    return true;
}

bool rprof_line_is_allocation(struct span line)
{
    uint64_t bytes;
    bool any = false;
    while (rprof_skip_allocation(&line, &bytes))
        any = true;
    return any && (line.size == 0 || span_starts(line, "\""));
}

bool rprof_line_opens(struct span line)
{
    uint64_t interval;
    bool has_memory;
    line = span_trim(input_strip_line(line));
    return rprof_chop_header(&line, &interval, &has_memory) || rprof_line_is_allocation(line);
}

size_t rprof_find_glued(struct span frames, bool is_rprofmem)
{
    size_t found = SPAN_NONE;
    for (size_t at = 0, step; (step = span_index(span_from(frames, at), ':')) != SPAN_NONE; at++) {
        at += step;
        struct span before = span_head(frames, at), after = span_from(frames, at);
        uint64_t heap[4];
        bool opens;
        if (is_rprofmem) {
            opens = (span_is(after, ":") || span_starts(after, ":\"")) &&
                    (span_chop(&before, "new page") ||
                     (span_chop(&before, " ") && span_chop_while(&before, is_digit).size));
        } else if (rprof_skip_heap(&after, heap)) {
            opens = after.size == 0 || rprof_sample_starts(after);
        } else {
            opens = span_chop_while(&before, is_digit).size && span_chop(&before, "#File ");
        }
        if (opens)
            found = before.size;
    }
    return found;
}
