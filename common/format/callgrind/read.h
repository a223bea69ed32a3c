// The one reader of callgrind files, whatever wrote them. No module uses one on a line above:
//
//     read                       which events are read, and where their graphs go
//     parse                      the loop over lines, and those that belong to no body
//     body, numbers              the lines of a body
//     runs                       where runs begin and end, and the handing over of each
//     part, record               what a header, and the lines of a record, do to a run
//     names, fork_detect         from a finished run to a graph of functions; Valgrind's forks
//     run                        the state of the run being read
//     php                        Xdebug's fibers and forks
//     aliases, damage, event, header
#ifndef FORMAT_CALLGRIND_READ_H
#define FORMAT_CALLGRIND_READ_H

#include "format/format.h"

// Reading fails as callgrind_parse does.
extern const struct format callgrind_format;

#endif
