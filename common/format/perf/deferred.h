// With `--call-graph fp,defer`, a sample in the kernel ends in a cookie. Its user frames come when
// the thread leaves the kernel, once for all samples with that cookie. perf script joins the two
// unless it is given --no-merge-callchains, or the second part never came.
//
//     shop  4711 12.000001:     250000 cycles:P:
//             ffffffff81000010 do_read+0x10 ([kernel.kallsyms])
//                    300000001 (cookie) ([unknown])
//
//     shop  4711 12.000002: DEFERRED CALLCHAIN [cookie: 300000001]
//                         132b tax+0x2b (/opt/shop)
#ifndef FORMAT_PERF_DEFERRED_H
#define FORMAT_PERF_DEFERRED_H

#include "format/perf/samples.h"

struct perf_waiting {
    VEC(struct perf_sample) samples;
};

// The samples of one file that wait for their user frames. It starts as {samples}.
struct perf_deferred {
    struct perf_samples *samples;

    struct intern keys;
    VEC(struct perf_waiting) waiting; // by key
    size_t joined;                    // keys for which nothing waits any more
};

// Keeps the sample, and takes over its frames. `key` stands for its thread and its cookie.
void perf_deferred_hold(struct perf_deferred *deferred, struct span key,
                        struct perf_sample *sample);

// Adds the samples that wait for `key`, below the frames of `chain`. Fails as perf_samples_add
// does.
bool perf_deferred_join(struct perf_deferred *deferred, struct span key, struct perf_sample *chain);

// Adds those that still wait as they are, with a note. Fails as perf_samples_add does.
bool perf_deferred_finish(struct perf_deferred *deferred, const char *file);

void perf_deferred_free(struct perf_deferred *deferred);

#endif
