// The names of callgrind events: choosing one, and the unit that one implies.
#ifndef FORMAT_CALLGRIND_EVENT_H
#define FORMAT_CALLGRIND_EVENT_H

#include "stacks/unit.h"

// The column of `wanted` among the blank-separated `events`, or SPAN_NONE. If `loosely`, it is
// picked as base/text/choice.h says. `*name` is the match.
size_t event_find(struct span events, struct span wanted, bool loosely, struct span *name);

// What one of an event is. The unit may point into `event`.
struct unit event_unit(struct span event);

#endif
