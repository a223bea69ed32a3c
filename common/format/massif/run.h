// One run of a program in a Massif file, with those of its snapshots that are worth keeping.
//
//     desc: --depth=100       Massif's options; or xtree.produce_report
//     cmd: ./shop             which may go on over several lines
//     time_unit: i
//     #-----------
//     snapshot=0
//
// Massif's snapshots are moments of the run, and only that of the peak is kept. Those of
// --xtree-memory are all of one moment, and each counts something else.
#ifndef FORMAT_MASSIF_RUN_H
#define FORMAT_MASSIF_RUN_H

#include "base/io/input.h"
#include "format/massif/snapshot.h"

#define MASSIF_OPENING "desc:"

// It starts zeroed.
struct massif_run {
    struct place place;
    struct buf description, command;
    bool is_xtree;
    VEC(struct massif_snapshot) kept; // each has a tree
    uint64_t largest;                 // the size of any snapshot, with a tree or not
    bool is_damaged;
};

// Whether a run begins at `line`, which `rest` follows.
bool massif_opens_run(struct span line, struct span rest);

// Reads the run that begins at `*next`, which is left as the first line of the next run, or else
// empty. Damage ends its snapshot, with a warning. Fails past the limit on events.
bool massif_run_read(struct massif_run *run, struct input *in, struct span *next);

// Whether `size` passes `peak` by more than Massif's default --peak-inaccuracy of 1%.
static inline bool massif_outgrows(uint64_t size, uint64_t peak)
{
    return size > add_saturating(peak, peak / 100);
}

void massif_run_free(struct massif_run *run);

#endif
