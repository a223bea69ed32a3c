// Puts the lines of one input together into samples.
#ifndef FORMAT_PERF_PARSE_H
#define FORMAT_PERF_PARSE_H

#include "format/perf/samples.h"

// Adds them to `samples`. Fails as a format's reader does; read.h says on what.
bool perf_parse(struct input *in, struct perf_samples *samples);

#endif
