// R's Rprof.out, and the files of Rprofmem().
#ifndef FORMAT_RPROF_READ_H
#define FORMAT_RPROF_READ_H

#include "base/io/input.h"
#include "format/rprof/reader.h"

// Adds the samples of `in` for `reader`, a struct rprof_reader. Pieces of samples give a warning.
// Fails on another format, on a profile without samples or without the weight wanted, on weights
// that do not add up with those before, and past a limit.
bool rprof_read(struct input *in, void *reader);

#endif
