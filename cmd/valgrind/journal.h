// The tool's end of the journal: the socket to the launcher, whose messages common/record/journal.h
// lists. It is open from the start, so it works after the program has changed its user or its root.
#ifndef VALGRIND_JOURNAL_H
#define VALGRIND_JOURNAL_H

#include "model/host.h"
#include "pub_tool_libcprint.h"

// Takes over this descriptor, hides it from the program, and hands it on across an exec.
void journal_open(Int socket);

// Whether that has been done. The tool may also run without the launcher.
bool journal_is_open(void);

// Undoes the work of a program that has marked every descriptor to be closed by an exec.
void journal_keep_across_exec(void);

// Sends one message, if the journal is open and the launcher is still there.
void journal_tell(const char *format, ...) PRINTF_CHECK(1, 2);

// A profile_sink that sends the bytes of a profile. It takes no context.
bool journal_send_profile(void *context, const char *bytes, size_t size);

#endif
