// Reads pprof's profile.proto.
#ifndef FORMAT_PPROF_READ_H
#define FORMAT_PPROF_READ_H

#include "format/format.h"

// The events are its sample types. Reading fails on any damage, on negative values, on events that
// cannot be added, and past a limit.
extern const struct format pprof_format;

#endif
