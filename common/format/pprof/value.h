// How an event's values become pprof's values, which are integers of 63 bits in a unit without a
// number: pprof knows "nanoseconds", but would take "10ns" for the name of something counted.
#ifndef FORMAT_PPROF_VALUE_H
#define FORMAT_PPROF_VALUE_H

#include "stacks/event.h"

struct pprof_value {
    struct span unit; // lives as long as the event
    struct scaler scaler;
    int shift; // the true values are multiplied by 10 to this power
};

// A time goes into the largest unit that keeps it whole, and is rounded to nanoseconds if none
// does, with a note. Other weights are shifted if they have decimals or do not fit.
struct pprof_value pprof_value_choose(const struct event *event);

// Adds the comment by which a profile tells of a shift other than 0.
void pprof_value_add_shift(struct buf *out, int shift);

// Sets `shift` if the comment is such a one.
void pprof_value_parse_shift(struct span comment, int *shift);

#endif
