// The lines of perf script, without perf's messages. perf buffers stdout and not stderr, so after
// 2>&1 a message lands at any byte:
//
//                3e55c __run_exitWarning:
//     Processed 3239 samples and lost 87.65%!
//
//     _handlers+0x16c (/usr/lib/libc.so.6)
#ifndef FORMAT_PERF_TEXT_H
#define FORMAT_PERF_TEXT_H

#include "base/io/input.h"

// It starts as {in}.
struct perf_text {
    struct input *in;

    struct buf line; // that is put together from its pieces
    unsigned remarks;
};

// `line` has just been taken from the input. If it ends in a message, that is reported, and the
// line is joined to its rest. So is a command that ends in a newline, as `echo shop
// >/proc/self/comm` leaves it. The result lives until the next line is taken. False if the input
// ends without one.
bool perf_text_mend(struct perf_text *text, struct span *line);

void perf_text_free(struct perf_text *text);

#endif
