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

// The spans point into the line, and are empty for a field that is not there.
struct perf_header {
    struct span command, tid, period, event;
    struct span frame; // or else the address that -F +addr adds, if frames follow
    // It has a time, or an event after a number. Any other text could pass for a command.
    bool is_certain;
    bool is_record; // of a mapping, a fork or the like, and no sample
};

// Where a command's last word is a number too short for perf's column of ids, it is taken for the
// tid unless the file `lacks_tids`.
struct perf_header perf_header_parse(struct span line, bool lacks_tids);

#endif
