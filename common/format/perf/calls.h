// Turns the text of perf's frames into the tree's, and remembers it: most have been seen before.
#ifndef FORMAT_PERF_CALLS_H
#define FORMAT_PERF_CALLS_H

#include "format/perf/reach.h"
#include "stacks/frame.h"

// What the text of a frame stands for.
struct perf_call {
    uint32_t frame; // NO_ID if it is no frame
    enum root_sign root;
    struct perf_form form;
};

// It starts as {frames, marked}.
struct perf_calls {
    struct frames *frames;
    bool marked; // see perf_frame_add_label

    struct intern keys;
    VEC(struct perf_call) known; // by key
    struct buf key, label;
};

// Any text will do. The memory that this takes is bounded, but for new frames.
struct perf_call perf_calls_find(struct perf_calls *calls, struct span text);

// The same for a text that is remembered. Any other is taken for no frame.
struct perf_call perf_calls_recall(struct perf_calls *calls, struct span text);

void perf_calls_free(struct perf_calls *calls);

#endif
