// Writes a baseline: the cost of each function, to be committed and compared with later runs.
#ifndef FORMAT_BASELINE_WRITE_H
#define FORMAT_BASELINE_WRITE_H

#include "base/io/output.h"
#include "summary/summary.h"

// The summary is finished, and `by_stable_name`. Fails if every cost is zero, unless they are a
// heap's.
bool baseline_write(const struct summary *summary, struct output *out);

#endif
