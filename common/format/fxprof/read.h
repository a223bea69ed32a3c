// The samples of a Firefox Profiler profile, as stacks.
#ifndef FORMAT_FXPROF_READ_H
#define FORMAT_FXPROF_READ_H

#include "format/format.h"

// Weights in milliseconds become microseconds. threads.h says which threads count. Reading fails as
// fxprof_load does, on tables that contradict each other, if no thread matches, and on threads that
// weigh different things.
extern const struct format fxprof_format;

#endif
