// Keeps the follower on the right stack when the core, and not the program, changes what runs: at a
// new thread, a switch between threads, a signal, and the return from its handler.
#ifndef VALGRIND_THREADS_H
#define VALGRIND_THREADS_H

#include "model/host.h"
#include "pub_tool_basics.h"

// Asks the core for those events. The options must have been read. `on_limit` is called when a new
// thread takes the core's last place for one, and must end the process.
void threads_init(void (*on_limit)(UInt most));

// Call the first when the core is about to fork, and the second at the end of any system call.
void threads_before_fork(ThreadId tid);
void threads_after_fork(void);

// Whether no other thread that has run is alive.
bool threads_is_alone(ThreadId tid);

// Leaves only this thread, as number 1, as in the child of a fork. A restart of the stacks must
// follow.
void threads_keep_only(ThreadId tid);

#endif
