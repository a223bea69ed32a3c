// The table of formats.
#ifndef LOAD_FORMATS_H
#define LOAD_FORMATS_H

#include "format/format.h"

// Those that are read, in the order of probing; NULL ends the list.
extern const struct format *const formats[];

// The one that --format names. Exits with a usage error if there is none.
const struct format *formats_find(const char *name);

#endif
