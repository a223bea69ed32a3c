// Recognises the formats that pprof had before profile.proto, so that a refusal can say how to
// convert them. The texts begin with one of:
//
//     heap profile: 7: 2048 [9: 4096] @ heap_v2/524288      also heap, growthz, fragmentationz
//     goroutine profile: total 4                            or any other of Go's counts
//     --- threadz 1 ---                                     or at once with "--- Thread"
//     --- contentionz 1 ---                                 also "--- mutex:", "--- contention:"
//     --- heapz 1 ---
#ifndef FORMAT_PPROF_LEGACY_H
#define FORMAT_PPROF_LEGACY_H

#include "base/text/span.h"

enum pprof_legacy {
    PPROF_LEGACY_NONE,
    PPROF_LEGACY_NATIVE, // has addresses, which it takes the program to name
    PPROF_LEGACY_JAVA,   // has names
};

// For a CPU profile, which is binary, by the start of the input.
enum pprof_legacy pprof_legacy_of_head(struct span head);

// For a text, by one of its lines and all that follows it.
enum pprof_legacy pprof_legacy_of_line(struct span line, struct span after);

#endif
