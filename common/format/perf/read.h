// Reads the text of `perf script`.
#ifndef FORMAT_PERF_READ_H
#define FORMAT_PERF_READ_H

#include "format/format.h"

// Lines of another kind and a cut-off sample give a warning. Reading fails on input without a
// sample, on a missing event, and past a limit.
extern const struct format perf_format;

#endif
