// Reads webgrind's preprocessed file, of version 5 or 7.
#ifndef FORMAT_WEBGRIND_READ_H
#define FORMAT_WEBGRIND_READ_H

#include "format/format.h"

// The file holds a call graph with inclusive costs. Reading fails on any damage.
extern const struct format webgrind_format;

#endif
