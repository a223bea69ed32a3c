// VisualVM's and NetBeans' CPU snapshots, as stacks.
#ifndef FORMAT_NPS_READ_H
#define FORMAT_NPS_READ_H

#include "base/io/input.h"
#include "stacks/tree.h"

struct nps_reader {
    struct stack_tree *tree;
    bool threads;   // begin each stack with its thread
    bool cpu_clock; // and not the wall clock
};

// Adds the self times of a snapshot, in microseconds, for `reader`, a struct nps_reader. Fails on
// any other input and on any damage.
bool nps_read(struct input *in, void *reader);

#endif
