// The lines of nimprof's file. Each entry is a stack, with its frames innermost first.
//
//     total executions of each stack trace:
//     Entry: 1/14 Calls: 7/30 = 23.33% [sum: 7; 7/30 = 23.33%]
//       /usr/lib/nim/lib/system.nim: find 9/30 = 30.00%
//       /app/shop.nim: shop 30/30 = 100.00%
#ifndef FORMAT_NIMPROF_LINE_H
#define FORMAT_NIMPROF_LINE_H

#include "base/text/span.h"

#define NIMPROF_TITLE "total executions of each stack trace:"

// Nim's lib/system/profiler.nim keeps the innermost frames of a deep stack, and then writes a gap
// and three of the four outermost. It writes the gap even where that leaves nothing out.
enum { NIMPROF_INNER_FRAMES = 16, NIMPROF_MOST_FRAMES = 20 };
#define NIMPROF_GAP "..."

enum nimprof_kind {
    NIMPROF_OTHER,
    NIMPROF_BLANK,
    NIMPROF_START,
    NIMPROF_ENTRY,
    NIMPROF_HUGE_ENTRY, // with a count that passes 64 bits
    NIMPROF_FRAME,
};

struct nimprof_line {
    enum nimprof_kind kind;
    // Of an entry: its place among the profile's stacks, its cost, and the samples of them all.
    // A frame has a cost too, which is that of all stacks with a proc of its name.
    uint64_t rank, stacks, cost, samples;
    struct span file, module, name; // of a frame; they point into the line
};

// Only the fields of the line's kind are set.
struct nimprof_line nimprof_line_parse(struct span text);

#endif
