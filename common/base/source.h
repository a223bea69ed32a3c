// The bytes of a file or pipe, inflated if they are gzip. Readers use input.h, which sits on this.
//
// This calls inflate and not gzread, which waits until its buffer is full (an interactive pipe
// would get no answer) and drops whatever follows the last gzip member in silence.
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/span.h"

struct source;

enum source_state {
    SOURCE_READING,
    SOURCE_ENDED,
    SOURCE_CUT_OFF, // a gzip stream stopped short; nothing has been said about it
    SOURCE_FAILED,  // and an error has been printed
};

// Opens `path`, or stdin if it is "-". `name` is for messages, and must outlive the source.
// Returns NULL after an error.
struct source *source_open(const char *path, const char *name);

// Reads up to `room` bytes, waiting only while there are none. Returns 0 once the state is no
// longer SOURCE_READING. `room` is at least 64 KiB.
size_t source_read(struct source *source, char *to, size_t room);

enum source_state source_state(const struct source *source);

// Known after the first read.
bool source_is_gzip(const struct source *source);

void source_close(struct source *source);

#endif
