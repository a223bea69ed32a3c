// The limits that every reader shares. profpipe(7) lists them for users.
#ifndef BASE_LIMIT_H
#define BASE_LIMIT_H

#include <stddef.h>

#define MIB ((size_t)1 << 20)

// One line of text, or one JSON string.
#define LIMIT_LINE (64 * MIB)
// A file that has to be in memory whole.
#define LIMIT_DOCUMENT (1024 * MIB)
// What is looked at to tell the format, with any output of a program ahead of the profile.
#define LIMIT_PROBE (16 * MIB)
// Frames in one stack.
#define LIMIT_DEPTH 1000000
// Numbers of one kind on a callgrind line or in a pprof sample: more than any real file has, and
// little work to skip.
#define LIMIT_COLUMNS 1000
// Gzip input is refused once it has grown past this size at more than this ratio.
#define LIMIT_INFLATED (1024 * MIB)
#define LIMIT_INFLATE_RATIO 200

#endif
