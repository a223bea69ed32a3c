// Reads a baseline.
#ifndef FORMAT_BASELINE_READ_H
#define FORMAT_BASELINE_READ_H

#include "format/format.h"

// Reading fails on any damage, since a function that is missing would pass for a new one.
extern const struct format baseline_format;

#endif
