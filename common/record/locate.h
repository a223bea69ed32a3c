// Finds the programs that a recording needs, so that a missing one gets one message of ours.
#ifndef RECORD_LOCATE_H
#define RECORD_LOCATE_H

#include "base/text/buf.h"

// 0 if execvp would run the command; otherwise the errno that it would give.
int locate_command(const char *name);

// Adds the option that makes Valgrind run our tool, which is in ../libexec/profpipe from the
// running program. Fails if it is not there.
bool locate_tool(struct buf *option);

#endif
