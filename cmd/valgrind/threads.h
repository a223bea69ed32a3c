// Keeps the follower on the right stack when the core, and not the program, changes what runs: at a
// new thread, a switch between threads, a signal, and the return from its handler.
#ifndef VALGRIND_THREADS_H
#define VALGRIND_THREADS_H

#include "pub_tool_basics.h"

// Asks the core for those events. The options must have been read.
void threads_init(void);

// How many threads the process has had. They are numbered from 1, and no number is used twice.
UInt threads_count(void);

// Leaves only this thread, as number 1, as in the child of a fork. A restart of the stacks must
// follow.
void threads_keep_only(ThreadId tid);

#endif
