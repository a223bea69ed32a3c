// Reads the text of `perf script`.
#ifndef FORMAT_PERF_READ_H
#define FORMAT_PERF_READ_H

#include "base/io/input.h"
#include "format/perf/samples.h"

// Adds the samples of `in` to `samples`, a struct perf_samples. Lines of another kind and a cut-off
// sample give a warning. Fails on another format, on input without a sample, and past a limit.
bool perf_read(struct input *in, void *samples);

#endif
