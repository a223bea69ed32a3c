// The samples of one chunk. All are read before any is added, since the settings that weigh them
// may come later, and so may damage.
#ifndef FORMAT_JFR_SAMPLES_H
#define FORMAT_JFR_SAMPLES_H

#include "format/jfr/chunk.h"
#include "format/jfr/events.h"

struct jfr_sample {
    enum jfr_kind_id kind;
    struct jfr_value thread, trace, state;
    uint64_t ticks, weight;
};

// The first two are given, and the rest starts zeroed. The caller frees `list`.
struct jfr_samples {
    struct jfr_chunk *chunk;
    struct jfr_settings *settings;

    VEC(struct jfr_sample) list;
    uint64_t lost_bytes, lost_cpu_time; // as the JVM reports them
    uint64_t left_out;                  // since the chunk is cut before their stacks
};

// Reads the samples and the settings of a chunk that has been indexed. Fails, in silence, on
// damage.
bool jfr_samples_read(struct jfr_samples *samples);

// Adds them to their events, until the chunk's allowance runs out. Fails, blaming `place`, past any
// other limit.
bool jfr_samples_add(struct jfr_samples *samples, const struct reading *reading,
                     struct jfr_events *events, struct place place);

#endif
