// The frames of one of R's samples, which may run over several lines.
#ifndef FORMAT_RPROF_SAMPLE_H
#define FORMAT_RPROF_SAMPLE_H

#include "base/mem.h"
#include "base/text/buf.h"

// R's limits, in bytes.
enum {
    RPROF_OLD_NAME = 498,   // up to R 4.2, a longer name is cut to this
    RPROF_OLD_LINE = 10000, // and a line of this size gets no further frame
    RPROF_LONGEST_LINE = 10500,
};

// "N#L": line L of file N. File 0 means that there is none.
struct rprof_position {
    uint64_t file, line;
};

struct rprof_frame {
    size_t start, size; // of its name in `names`
    struct rprof_position position;
};

enum rprof_progress {
    RPROF_COMPLETE,
    RPROF_UNSURE, // complete unless the name goes on: the last line lacks R's final blank
    RPROF_IN_NAME,
    RPROF_MALFORMED,
};

// It starts zeroed.
struct rprof_sample {
    VEC(struct rprof_frame) frames; // the innermost first
    struct buf names;
    struct rprof_position top_level; // a position with no frame after it
    enum rprof_progress progress;
    size_t size,
        last_item_start; // of its text, and where its last frame or position starts in that
    size_t pieces; // samples that broke off in a name where this one began; the caller resets it
};

// Starts a sample with its first line, less any prefix.
void rprof_sample_begin(struct rprof_sample *sample, struct span line);

// Goes on with the name that the last line left open or unsure.
void rprof_sample_continue(struct rprof_sample *sample, struct span line);

// Whether a sample that is not complete makes sense if no more of it follows.
bool rprof_sample_can_end(const struct rprof_sample *sample);

// Whether `line` begins as the frames of a sample do.
bool rprof_sample_starts(struct span line);

void rprof_sample_free(struct rprof_sample *sample);

#endif
