// What the figures of memory count, in lines to stand above them:
//
//     Memory_(bytes): the memory that functions still held when they returned; ...
//     peak: 35.84 MiB in the whole run; Xdebug does not record where it occurred
#ifndef VIEW_MEANING_H
#define VIEW_MEANING_H

#include "stacks/event.h"

// Each takes a profile's header lines, and adds whole lines, or nothing if it has nothing to say.

// Says what an event counts. Its name is enough, since collapsed text keeps no more; the headers
// tell apart the profilers that use one name.
void meaning_add(struct buf *out, const struct event *event, const struct intern *headers);

// Gives the peak that Xdebug states beside its memory event, after `prefix`.
void meaning_add_peak(struct buf *out, const struct event *event, const struct intern *headers,
                      struct unit_scale scale, const char *prefix);

// Names the heap events, if every run has them and `event` is none of them.
void meaning_add_heap_events(struct buf *out, const struct event *event,
                             const struct intern *headers);

#endif
