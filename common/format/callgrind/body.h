// The lines of a callgrind body.
#ifndef FORMAT_CALLGRIND_BODY_H
#define FORMAT_CALLGRIND_BODY_H

#include "format/callgrind/run.h"

// Takes as many lines of a body as follow at `p`, in a block of input that ends at `end`, and
// returns where they stop.
const char *callgrind_read_body(struct callgrind_run *run, const char *p, const char *end);

#endif
