// The loop over the lines of a callgrind file, and those lines that belong to no body.
#ifndef FORMAT_CALLGRIND_PARSE_H
#define FORMAT_CALLGRIND_PARSE_H

#include "format/callgrind/runs.h"
#include "stacks/caveats.h"

// Reads every run of `in` for each of the readers, in one pass, and adds the caveats that the file
// states. Damage that leaves records usable gives a warning. Fails on input without a profile (but
// for one of several files that is idle), on processes that wrote into each other's lines, on a
// missing event, past a limit, and if `take` does.
bool callgrind_parse(struct input *in, struct callgrind_reader *readers, size_t count,
                     struct caveats *caveats);

#endif
