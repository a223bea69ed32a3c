// Reads the profiles of Valgrind's Massif, and those that --xtree-memory writes in that form.
#ifndef FORMAT_MASSIF_READ_H
#define FORMAT_MASSIF_READ_H

#include "format/format.h"

// Massif's one event is "peak", or "peak_mapped" with --pages-as-heap=yes; an xtree has its own.
// Callers that Massif left out are [below threshold] or [truncated], with a note. Reading fails if
// memory was in use but no snapshot has a tree, and past a limit.
extern const struct format massif_format;

#endif
