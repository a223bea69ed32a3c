// The parts of a run: what their headers set, and the check of their totals.
#ifndef FORMAT_CALLGRIND_PART_H
#define FORMAT_CALLGRIND_PART_H

#include "format/callgrind/run.h"

// Applies a header to the run. One with events or numbers begins a part; the one before it must
// have been ended. The event is that which earlier runs have `chosen`, or else the one `wanted`.
void callgrind_part_apply(struct callgrind_run *run, const struct callgrind_header *header,
                          const char *wanted, struct span chosen);

// Whether a header begins a part, and does not just add to the one being read.
static inline bool callgrind_begins_part(const struct callgrind_header *header)
{
    return header->has_events || header->origin.numbered;
}

// Takes the numbers of a "totals:" line.
void callgrind_part_state_totals(struct callgrind_part *part, struct span numbers);

// The same for a summary: line after the body. Xdebug's figure for memory there is no sum, but what
// memory_get_peak_usage() gives at the end. It goes to the graph's headers.
void callgrind_part_state_summary(struct callgrind_run *run, struct span numbers);

// Whether the line that ends the part is still to come.
bool callgrind_part_awaits_end(const struct callgrind_run *run);

// Ends the last record, and notes what the part lacks.
void callgrind_part_end(struct callgrind_run *run);

#endif
