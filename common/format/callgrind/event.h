// The names of callgrind events: choosing one, and the unit of time that one implies.
#ifndef FORMAT_CALLGRIND_EVENT_H
#define FORMAT_CALLGRIND_EVENT_H

#include "base/buf.h"

// The column of `wanted` among the blank-separated `events`, or SPAN_NONE. If `loosely`, the case
// may differ, a unique prefix will do, and an empty name picks the first. `*name` is the match.
size_t event_find(struct span events, struct span wanted, bool loosely, struct span *name);

// The nanoseconds in a duration such as "ms", "10ns" or "20us". 0 if it is none, or too long.
uint64_t duration_parse(struct span text);

// Adds a duration in the form that duration_parse reads.
void duration_add(struct buf *out, uint64_t nanoseconds);

// The nanoseconds in one unit of an event, or 0 if it is not known to be a time.
uint64_t event_nanoseconds(struct span event);

#endif
