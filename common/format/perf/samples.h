// Adds perf's samples to a tree: those of one event, since events never add up.
#ifndef FORMAT_PERF_SAMPLES_H
#define FORMAT_PERF_SAMPLES_H

#include "base/text/choice.h"
#include "format/perf/header.h"
#include "format/perf/reach.h"
#include "stacks/tree.h"

enum perf_weight { PERF_PERIOD, PERF_SAMPLES };

struct perf_options {
    const char *event; // as the user typed it, or NULL for the first
    enum perf_weight weight;
    bool threads, lines, marked;
};

struct perf_samples {
    struct stack_tree *tree;
    struct perf_options options;

    struct intern events;
    VEC(uint64_t) counts; // of samples, by event
    struct choice choice;
    struct perf_reach reach;
    bool found_lines, found_tids;
    bool has_taken; // a sample of the file that is being read
};

// `tree` starts empty, and outlives the result.
struct perf_samples perf_samples_make(struct stack_tree *tree, struct perf_options options);

// One sample, while its lines are read. It starts zeroed, and its owner frees `frames`.
struct perf_sample {
    struct place place;
    uint32_t event, root; // the root is a frame, or NO_ID without a command
    uint64_t period;
    bool has_period;
    VEC(uint32_t) frames; // innermost first
    struct perf_stack stack;
};

// Empties the sample, and gives it the fields of its first line. Fails on a period past the limit.
bool perf_sample_begin(struct perf_samples *samples, struct perf_sample *sample,
                       const struct perf_header *header, struct place place);

// Counts the sample, and adds it if it has the event that is picked. Fails as stack_tree_add does,
// and if some samples have a period and others none.
bool perf_samples_add(struct perf_samples *samples, const struct perf_sample *sample);

// Call it after the last file. Names the other events, and what the recording lacks. Fails if no
// event is picked.
bool perf_samples_finish(const struct perf_samples *samples);

void perf_samples_free(struct perf_samples *samples);

#endif
