// Adds perf's samples to a tree: those of the event that is picked, and the others too if they are
// wanted. Until the end, an event has the index in the tree that is its id here.
#ifndef FORMAT_PERF_SAMPLES_H
#define FORMAT_PERF_SAMPLES_H

#include "base/text/choice.h"
#include "format/format.h"
#include "format/perf/header.h"
#include "format/perf/reach.h"

// It starts zeroed, and perf_samples_use readies it.
struct perf_samples {
    struct stack_tree *tree;
    const struct read_options *options;

    struct intern events;
    VEC(uint64_t) counts; // of samples, by event
    struct buf event_name;
    bool keeps_cores_apart; // the user has asked for the event of one kind of core
    struct choice choice;
    struct perf_reach reach;
    bool has_taken; // a sample of the file that is being read

    struct buf command; // the last that a sample had
    uint32_t command_frame;
};

void perf_samples_use(struct perf_samples *samples, const struct reading *reading);

// One sample, while its lines are read. It starts zeroed, and its owner frees `frames`.
struct perf_sample {
    struct place place;
    uint32_t event;
    uint32_t base; // the node that its frames stand on
    uint64_t period;
    bool has_period, has_inlined;
    VEC(uint32_t) frames; // innermost first
    struct perf_stack stack;
};

// Empties the sample, and gives it the fields of its first line. Fails on a period past the limit.
bool perf_sample_begin(struct perf_samples *samples, struct perf_sample *sample,
                       const struct perf_header *header, struct place place);

// Counts the sample, in the order of the file. Says whether its event is wanted.
bool perf_samples_count(struct perf_samples *samples, const struct perf_sample *sample);

// The node of the sample's innermost frame.
uint32_t perf_samples_descend(const struct perf_samples *samples, struct perf_sample *sample);

// Adds a sample that has been counted. Fails as stack_tree_add does, and if some samples have a
// period and others none.
bool perf_samples_add(struct perf_samples *samples, struct perf_sample *sample);

// Call it after the last file. Makes the event that is picked the tree's first. Names the other
// events, and what the recording lacks. Fails if no event is picked.
bool perf_samples_finish(struct perf_samples *samples);

void perf_samples_free(struct perf_samples *samples);

#endif
