// Buffered stdout. A write that fails ends the tool with status 1; a closed pipe ends it quietly.
#ifndef BASE_IO_OUTPUT_H
#define BASE_IO_OUTPUT_H

#include "base/text/buf.h"

enum output_kind {
    OUTPUT_MEMORY, // all stays in `buf`
    OUTPUT_TEXT,
    OUTPUT_BINARY,
    OUTPUT_GZIP,
};

// Writers add to `buf`, and call output_step after each record. Zeroed, it is OUTPUT_MEMORY.
struct output {
    struct buf buf;
    enum output_kind kind;
    bool masks_controls; // as text on a terminal does, but for tabs and line ends
    struct gzFile_s *gzip;
};

// Exits with a usage error if the kind is not text and stdout is a terminal. Writes nothing, so
// call it before reading: the refusal then comes at once.
struct output output_open(enum output_kind kind);

// Changes the kind, before anything has been flushed. Exits as output_open does.
void output_set_kind(struct output *out, enum output_kind kind);

// The columns that text should fit: COLUMNS, or else those of stdout if it is a terminal, or 0.
size_t output_width(void);

// Writes what is buffered.
void output_flush(struct output *out);

// The same for another buffer, while the output's own holds nothing to write.
void output_pass(struct output *out, struct buf *bytes);

// Writes what is buffered, if there is a good deal of it.
static inline void output_step(struct output *out)
{
    if (out->buf.size >= 128 << 10)
        output_flush(out);
}

// If `ok`, and no warning is fatal, completes the output; otherwise drops what is buffered. Prints
// the warnings held, frees the buffer, and returns the tool's exit status.
int output_close(struct output *out, bool ok);

#endif
