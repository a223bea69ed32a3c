// The one reader of callgrind files, whatever wrote them. No module uses one on a line above:
//
//     read                       the loop over lines, and those that belong to no body
//     body, xdebug, numbers      the lines of a body; a faster way through Xdebug's
//     runs                       where runs begin and end
//     part, record               what a header, and the lines of a record, do to a run
//     reader, names, fork_detect from a finished run to a graph of functions; Valgrind's forks
//     run                        the state of the run being read
//     php                        Xdebug's fibers and forks
//     aliases, damage, header, event
#ifndef FORMAT_CALLGRIND_READ_H
#define FORMAT_CALLGRIND_READ_H

#include "format/callgrind/reader.h"

// Reads every run of `in` for `reader`, a struct callgrind_reader. Damage that leaves records
// usable gives a warning. Fails on input without a profile (but for one of several files that is
// empty or idle), on processes that wrote into each other's lines, on a missing event, past a
// limit, and if `take` does.
bool callgrind_read(struct input *in, void *reader);

#endif
