// A processor with several kinds of core has a PMU for each, and perf opens an event on them all:
//
//     cpu_atom/cycles/P             cpu_core/cycles/P             are both cycles:P
//     cpu_atom/cycles:u/            cpu_core/cycles:u/            are both cycles:u
//     armv8_cortex_a55/cycles/      armv8_cortex_a76/cycles/      are both cycles
#ifndef FORMAT_PERF_EVENT_H
#define FORMAT_PERF_EVENT_H

#include "base/text/buf.h"

// Whether `event`, which may be only the start of a name, begins with the PMU of a kind of core.
bool perf_event_names_core(struct span event);

// The name that the event has on a processor with one kind of core. It is `event` itself, or else
// points into `room`.
struct span perf_event_on_any_core(struct span event, struct buf *room);

#endif
