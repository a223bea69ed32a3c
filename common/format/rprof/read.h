// R's Rprof.out, and the files of Rprofmem().
#ifndef FORMAT_RPROF_READ_H
#define FORMAT_RPROF_READ_H

#include "format/format.h"

// The events are time, samples and memory; Rprofmem's default is memory. Pieces of samples give a
// warning. Reading fails on a profile without samples or without the event wanted, on weights that
// do not add up with those before, and past a limit.
extern const struct format rprof_format;

#endif
