// VisualVM's and NetBeans' CPU snapshots.
#ifndef FORMAT_NPS_NPS_H
#define FORMAT_NPS_NPS_H

#include "base/input.h"
#include "base/output.h"
#include "stacks/tree.h"

// Which first frames are threads.
enum nps_threads { NPS_THREADS_TID, NPS_THREADS_FIRST, NPS_THREADS_NONE };

struct nps_options {
    uint64_t unit;      // nanoseconds in one weight
    uint64_t max_depth; // at least 3
    enum nps_threads threads;
    uint64_t timestamp; // in seconds
};

// Writes a snapshot, after folding and scaling the tree, in place, to the format's limits. Fails on
// a tree without weight, past 2 GiB, and on a fatal warning; it then writes nothing.
bool nps_write(struct stack_tree *tree, const struct nps_options *options, struct output *out);

struct nps_reader {
    struct stack_tree *tree;
    bool threads;   // begin each stack with its thread
    bool cpu_clock; // and not the wall clock
};

// Adds the self times of a snapshot, in microseconds, for `reader`, a struct nps_reader. Fails on
// any other input and on any damage.
bool nps_read(struct input *in, void *reader);

#endif
