// Reads pprof's profile.proto.
#ifndef FORMAT_PPROF_READ_H
#define FORMAT_PPROF_READ_H

#include "format/format.h"

// The events are its sample types. A stack whose values add up to less than zero is left out, with
// a warning. Reading fails on any damage, on events that cannot be added, and past a limit.
extern const struct format pprof_format;

#endif
