// The names of callgrind events: choosing one, and the unit that one implies.
#ifndef FORMAT_CALLGRIND_EVENT_H
#define FORMAT_CALLGRIND_EVENT_H

#include "stacks/unit.h"

// The column of `wanted` among the blank-separated `events`, or SPAN_NONE. If `loosely`, it is
// picked as base/text/choice.h says. `*name` is the match.
size_t event_find(struct span events, struct span wanted, bool loosely, struct span *name);

// The same for the first that is a time.
size_t event_find_time(struct span events, struct span *name);

// Goes through the start of a file, up to the first cost of its first event. Sets `events` to their
// names. Returns the column of the first that has a cost so far, or SPAN_NONE.
size_t event_survey(struct span head, struct span *events);

// What one of an event is. The unit may point into `event`.
struct unit event_unit(struct span event);

#endif
