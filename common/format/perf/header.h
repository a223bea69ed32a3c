// The first line of a sample. Each field after the command comes or goes with `perf script -F`.
//
//     command    pid/tid   CPU   time          period  event
//     Web Shop 2 4711/4712 [001] 12.500000:    250000 cpu-clock:u:
//     sleep  1024 [000] 12.608954: sched:sched_switch: prev_comm=sleep prev_pid=1024
//                 shop   614 12.970464:    250000 cpu-clock:      5557b77ab32b tax+0x2b (/opt/shop)
//
// The second has a tracepoint's text, and the third was recorded without -g, and has its frame.
#ifndef FORMAT_PERF_HEADER_H
#define FORMAT_PERF_HEADER_H

#include "base/text/span.h"

// The kernel keeps no more of a command's name.
enum { PERF_COMMAND_SIZE = 15 };

// The spans point into the line, and are empty for a field that is not there.
struct perf_header {
    struct span command, tid, period, event;
    struct span frame; // or else the address that -F +addr adds, if frames follow
    // It has a time, or an event after a number. Any other text could pass for a command.
    bool is_certain;
    bool has_time;
    bool is_sure;    // it shows the text to be perf's, even if no frame follows
    bool is_settled; // it has an event, and what follows that can change only its frame

    // Neither of these is a sample.
    struct span record; // of a mapping, a fork or the like: the line from "PERF_RECORD_" on
    struct span cookie; // of a deferred call chain
};

// Where a command's last word is a number too short for perf's column of ids, it is taken for the
// tid unless the file `lacks_tids`.
struct perf_header perf_header_parse(struct span line, bool lacks_tids);

// The frame in `after`, which is all that follows the event, or would.
struct span perf_header_find_frame(struct span after);

// A bit for each of the time, the tid, the period and the event that it has.
static inline unsigned perf_header_fields(const struct perf_header *header)
{
    return (header->has_time ? 1U : 0U) | (header->tid.size ? 2U : 0U) |
           (header->period.size ? 4U : 0U) | (header->event.size ? 8U : 0U);
}

#endif
