// Reads the program's debug information: the file and line of an address, and the functions that
// are inlined there.
#ifndef VALGRIND_SOURCE_H
#define VALGRIND_SOURCE_H

#include "model/host.h"

// What Callgrind writes for an object or a file that is not known.
#define SOURCE_UNKNOWN "???"

struct source_frame {
    const char *name; // of an inlined function; NULL for the one that has the symbol
    const char *file;
    uint32_t line;
};

// Call this before any of the others, and before the core reads any object.
void source_init(bool reads_inlined);

// A copy that lasts for good. Equal texts get equal pointers, and all the texts here are such.
const char *source_intern(const char *text);

// The frames at an address, the innermost first, which hold until the next call. Returns their
// number, which is 0 if the address has no line.
size_t source_frames(uintptr_t address, const struct source_frame **frames);

#endif
