// What holds from one of R's headers to the next, and gives a sample its stack and its memory.
#ifndef FORMAT_RPROF_RUN_H
#define FORMAT_RPROF_RUN_H

#include "base/number.h"
#include "format/format.h"
#include "format/rprof/sample.h"

enum rprof_event { RPROF_TIME, RPROF_SAMPLES, RPROF_MEMORY, RPROF_EVENTS };

// Ids in the tree's frames, the innermost first. There is at least one.
struct rprof_stack {
    const uint32_t *frames;
    size_t count;
};

// It starts zeroed, which is a run of Rprofmem's.
struct rprof_run {
    bool has_header, has_memory, has_heap;
    uint64_t interval, heap[3];
    struct idmap files; // from a file's number to its name
    struct intern names;

    // Most lines repeat an earlier one, whose stack is then known without parsing.
    struct intern seen;
    struct id_table stacks; // by id in `seen`

    struct buf text;
    VEC(uint32_t) frames;
};

// Takes note of a "#File" line. The name is copied.
void rprof_run_name_file(struct rprof_run *run, uint64_t number, struct span name);

// The index in `stacks` for a line of `size` bytes with these frames, or NO_ID. It holds until the
// next call.
uint32_t rprof_run_remember(struct rprof_run *run, struct span frames, size_t size);

// The stack of a sample, which holds until the next call. Warnings blame `place`.
struct rprof_stack rprof_run_stack(struct rprof_run *run, const struct reading *reading,
                                   const struct rprof_sample *sample, struct place place);

// The bytes to charge to a sample with these figures.
wide_t rprof_run_heap_growth(struct rprof_run *run, const uint64_t heap[4]);

// What one of an event is in this run; not known if the run lacks the event.
struct unit rprof_run_unit(const struct rprof_run *run, enum rprof_event event, bool microseconds);

// Frees all, and leaves the run as it starts.
void rprof_run_clear(struct rprof_run *run);

#endif
