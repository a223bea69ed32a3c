// Reads collapsed stacks, as profpipe-collapsed(5) defines them.
#ifndef FORMAT_COLLAPSED_READ_H
#define FORMAT_COLLAPSED_READ_H

#include "format/format.h"

// A header holds up to the next, or to the end of its input. Bad lines give a warning, unless they
// are most. Reading fails on a differential that is not wanted or comes with plain stacks, on
// weights that cannot be added, and past a limit.
extern const struct format collapsed_format;

#endif
