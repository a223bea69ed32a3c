// Reads the profiles of Valgrind's DHAT, and of Rust's dhat crate.
#ifndef FORMAT_DHAT_READ_H
#define FORMAT_DHAT_READ_H

#include "format/format.h"

// A heap profile has the events of stacks/heap_event.h. The copy mode has "copies" and "copied",
// and the ad hoc mode "events" and "units". Stacks that seem cut off go under [truncated], with a
// note. Reading fails on any damage, a cut included, since the names come last.
extern const struct format dhat_format;

#endif
