// Adds R's samples to the tree's events, and takes back those that forked workers may have mixed.
#ifndef FORMAT_RPROF_TALLY_H
#define FORMAT_RPROF_TALLY_H

#include "format/rprof/run.h"

// R writes its file in blocks of this size, and forked workers write theirs in between.
enum { RPROF_BLOCK_SIZE = 4096 };

struct rprof_count {
    uint32_t stack; // a node
    uint64_t bytes;
};

// It starts as {reading, in, run}, and borrows those.
struct rprof_tally {
    const struct reading *reading;
    struct input *in;
    const struct rprof_run *run;
    enum rprof_event wanted; // or RPROF_EVENTS for each run's default
    uint64_t samples;

    bool has_columns;                  // from the run's first sample on
    size_t columns[RPROF_EVENTS];      // the tree's event, or SPAN_NONE
    bool has_pieces;                   // of lines, as forked workers leave them
    VEC(struct rprof_count) crossings; // the run's samples that lie in two blocks, until then
};

// Sets `wanted` by the options. Fails if they name an event that R does not have.
bool rprof_tally_choose_event(struct rprof_tally *tally);

// Counts a sample. One that `crosses` from a block into the next is left out if the file has
// pieces. Fails if the run lacks the event, if its unit does not add up, and past a limit.
bool rprof_tally_add(struct rprof_tally *tally, struct rprof_count sample, bool crosses);

// Warns that a piece of a line is left out.
void rprof_tally_drop_piece(struct rprof_tally *tally);

// Takes note that the file has pieces. Workers that share it write their blocks in turns, so a line
// in two blocks may be half of each one's, and still look whole. Those are taken back.
void rprof_tally_distrust_crossings(struct rprof_tally *tally);

void rprof_tally_end_run(struct rprof_tally *tally);

void rprof_tally_free(struct rprof_tally *tally);

#endif
