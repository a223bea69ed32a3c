// What each node of a V8 profile costs.
#ifndef FORMAT_V8_COSTS_H
#define FORMAT_V8_COSTS_H

#include "format/v8/document.h"

struct v8_cost {
    uint64_t amount; // microseconds, or bytes; 0 in a CPU profile that has no times
    uint64_t samples;
};

static inline bool v8_has_times(const struct v8_document *document)
{
    return !document->is_heap && document->samples.count && document->times.count;
}

// Returns the costs by node, and after them that of the samples whose node is missing, in an array
// that the caller frees. The document's samples and times change order. Fails, blaming `place`, if
// those differ in number.
//
// As in Chrome's DevTools, samples are put in the order of their times, which a negative delta
// upsets. Each lasts until the next, and the last as long as the others do on average. The time
// before the first is the profiler's own start. Without samples, a node's hits are counted.
struct v8_cost *v8_costs_make(struct v8_document *document, struct place place);

#endif
