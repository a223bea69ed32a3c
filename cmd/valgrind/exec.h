// What the tool hands on when the program executes another, which gets a new Valgrind.
#ifndef VALGRIND_EXEC_H
#define VALGRIND_EXEC_H

#include "pub_tool_basics.h"

// Notes where Valgrind and the tool are, before the program can change its user or its root.
void exec_init(void);

// Whether a system call is an exec that may succeed. A search of PATH tries many names that do not
// exist.
Bool exec_is_likely(UInt call, const UWord *args);

// Gives the next Valgrind this option, as NAME=VALUE, in place of any value that it had.
void exec_pass_option(const HChar *name, const HChar *value);

// Whether the process can still reach Valgrind and the tool. If not, the exec would kill it, so the
// core is told to run the next program by itself.
Bool exec_follow_if_possible(void);

#endif
