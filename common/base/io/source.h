// The bytes of a file or pipe, inflated if they are gzip. Readers use input.h, which sits on this.
//
// This calls inflate and not gzread, which waits until its buffer is full (an interactive pipe
// would get no answer) and drops whatever follows the last gzip member in silence.
#ifndef BASE_IO_SOURCE_H
#define BASE_IO_SOURCE_H

#include "base/text/span.h"

// A gzip member begins with these bytes. The third names deflate, the only method there is.
#define SOURCE_GZIP_MAGIC "\x1f\x8b\x08"

// What to do about gzip and plain text that were joined.
#define SOURCE_JOINED_CURE "pass the files separately, or join them with: gzip -dcf FILE ..."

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

// Says whether other bytes may follow gzip data. They then come as they are; otherwise, as at
// first, they are an error.
void source_allow_plain_tail(struct source *source, bool allowed);

void source_close(struct source *source);

// Inflates the member that `*packed` begins with into `to`, as far as either reaches, and takes the
// bytes used off `*packed`. Returns the size of the result, or SPAN_NONE if this is not gzip.
size_t source_probe_gzip(struct span *packed, char *to, size_t room);

#endif
