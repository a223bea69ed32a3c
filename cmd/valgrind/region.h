// Which instructions count, as the program says by Callgrind's client requests. As in Callgrind
// there are two switches, and a thread counts while both are on: start and stop are for the
// process, and toggle is for the thread that asks.
//
// Callgrind has an option to begin with each switch off. We have one for both, and the program's
// first requests show which switch it means.
#ifndef VALGRIND_REGION_H
#define VALGRIND_REGION_H

#include "model/host.h"
#include "pub_tool_basics.h"

// The options must have been read.
void region_init(bool paused);

// A new thread has this id, which another may have had.
void region_begin_thread(ThreadId tid);

bool region_is_counting(ThreadId tid);

// Stops the counting in all threads, from when they next run.
void region_stop(void);

// Call this before the tree is restarted, since a toggle's meaning depends on what it has counted.
void region_note_count(void);

// The core's callback for client requests. It also zeroes the tree, and saves it for a dump.
Bool region_take_request(ThreadId tid, UWord *args, UWord *result);

#endif
