// The samples of a Firefox Profiler profile, as stacks.
#ifndef FORMAT_FXPROF_READ_H
#define FORMAT_FXPROF_READ_H

#include "base/cli.h"
#include "stacks/tree.h"

// The caller sets the first three fields, and zeroes the rest.
struct fxprof_reader {
    struct stack_tree *tree;
    bool threads;          // begin each stack with its thread
    struct cli_words only; // shell patterns for the names of the threads to keep; none keeps all

    struct intern thread_names, weight_types; // of all threads, and of those kept
    bool matched;
};

// Adds every profile of `in` for `reader`, a struct fxprof_reader. Weights in milliseconds become
// microseconds. threads.h says which threads count. Fails as fxprof_load does, and on tables that
// contradict each other.
bool fxprof_read_stacks(struct input *in, void *reader);

// Call it after the last input. Gives the tree its unit. Fails if no thread matched. Threads that
// weigh different things have no unit, which is an error if it `needs_unit`, and otherwise a
// warning.
bool fxprof_reader_finish(const struct fxprof_reader *reader, bool needs_unit);

// Frees all but the tree.
void fxprof_reader_free(struct fxprof_reader *reader);

#endif
