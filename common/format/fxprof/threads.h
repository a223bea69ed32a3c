// Picks the threads of a profile to read, from all its processes, so that no sample counts twice.
#ifndef FORMAT_FXPROF_THREADS_H
#define FORMAT_FXPROF_THREADS_H

#include "base/cli.h"
#include "base/io/json.h"
#include "base/table/intern.h"

struct fxprof_thread {
    const json_t *process, *json;
    uint32_t number;    // counts all the profile's threads, from 1
    bool is_difference; // its samples are those of one thread, and those of another negated
    bool is_added;      // by our writer, so that it stands for no one thread
};

struct fxprof_threads {
    VEC(struct fxprof_thread) picked;
    uint32_t count;    // picked or not
    json_t *processes; // keeps those alive
};

// Picks the threads that match one of the shell patterns in `only`, or all if there is none. Of
// those, it leaves out any that repeat the samples of others, with a note. Adds every thread's name
// to `names`.
struct fxprof_threads fxprof_threads_pick(json_t *profile, struct cli_words only,
                                          struct intern *names, struct place place);

void fxprof_threads_free(struct fxprof_threads *threads);

#endif
