// speedscope's JSON. A sampled profile lists stacks, outermost frame first, and their weights. An
// evented one lists when frames open and close:
//
//     {"$schema":"https://www.speedscope.app/file-format-schema.json",
//      "profiles":[{"type":"sampled","name":"Thread 71 \"MainThread\"","unit":"seconds",
//                   "samples":[[0,1],[0]],"weights":[0.01,0.01]},
//                  {"type":"evented","name":"packer","unit":"milliseconds","endValue":2.5,
//                   "events":[{"type":"O","frame":0,"at":0},{"type":"C","frame":0,"at":2.5}]}],
//      "shared":{"frames":[{"name":"buy","file":"shop.py","line":8},{"name":"tax"}]}}
//
// The frames and the unit may come last, so nothing can be summed until all has been read.
#ifndef FORMAT_SPEEDSCOPE_DOCUMENT_H
#define FORMAT_SPEEDSCOPE_DOCUMENT_H

#include "base/io/json_read.h"
#include "stacks/function.h"

// The strings are ids in the table of functions.
struct speedscope_frame {
    uint32_t name, file;
    uint32_t line, column; // or 0
};

// A sample is kept as its difference from the one before, which is mostly small.
struct speedscope_sample {
    uint32_t shared; // the number of outer frames that the two have in common
    uint32_t end;    // of its other frames in `indexes`, where the next sample's begin
};

struct speedscope_event {
    uint32_t frame;
    bool opens;
};

// Its indexes of frames are not checked.
struct speedscope_profile {
    uint32_t name, unit; // strings, as a frame's
    bool is_evented;
    json_fixed_t end; // the endValue, or 0
    VEC(struct speedscope_sample) samples;
    VEC(uint32_t) indexes;
    VEC(struct speedscope_event) events;
    VEC(json_fixed_t) weights, times; // by sample, and by event
};

// It starts zeroed.
struct speedscope_document {
    VEC(struct speedscope_frame) frames;
    VEC(struct speedscope_profile) profiles;
};

// Adds its strings to `functions`. Fails on broken JSON, a part that is missing or of the wrong
// type, and a profile without a weight for each sample. Returns input_reject if there is no list of
// profiles.
bool speedscope_document_read(struct json_reader *json, struct functions *functions,
                              struct speedscope_document *document);

void speedscope_document_free(struct speedscope_document *document);

#endif
