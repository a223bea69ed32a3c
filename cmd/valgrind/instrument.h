// Adds the counting of instructions, and the reports of follow.h, to a block of the program.
//
// The count is kept in the first word of each thread's shadow registers, which takes less code to
// reach than memory does. A report takes the count with it, and leaves 0. Instructions whose lines
// are recorded are not in that count: each exit from a block reports their path.
#ifndef VALGRIND_INSTRUMENT_H
#define VALGRIND_INSTRUMENT_H

#include "pub_tool_tooliface.h"

// The core's callback. It needs plain blocks, in which no jump has been followed.
IRSB *instrument_block(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                       const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                       IRType host_word);

// Takes the count of a thread that is not running, as a report would.
UWord instrument_take_count(ThreadId tid);

#endif
