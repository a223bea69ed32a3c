// Reads the text of `perf script`. parse.c opens with an example.
#ifndef FORMAT_PERF_READ_H
#define FORMAT_PERF_READ_H

#include "format/format.h"

// Lines of another kind, a cut-off sample and a loss that perf reports give a warning. Reading
// fails on input without a sample or with mostly other lines, on a missing event, and past a limit.
extern const struct format perf_format;

#endif
