// Reads the profile_results.txt of Nim's own profiler.
#ifndef FORMAT_NIMPROF_READ_H
#define FORMAT_NIMPROF_READ_H

#include "format/format.h"

// The samples that the entries leave out are [other], with a note. So are those of an entry that is
// cut off, with a warning. Lines of another kind give a warning. Reading fails on a profile without
// entries, on samples with bytes, and past a limit.
extern const struct format nimprof_format;

#endif
