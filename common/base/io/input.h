// A window on one input, handed out as lines, as blocks of lines, or whole.
//
// Spans point into the window, and are valid until the next call that reads. The window is followed
// by INPUT_PADDING zero bytes, so a parser may look that far past any byte in it.
#ifndef BASE_IO_INPUT_H
#define BASE_IO_INPUT_H

#include "base/text/buf.h"

enum { INPUT_PADDING = 16 };

#define INPUT_CR_LINES "text with CR line endings; convert it with: tr '\\r' '\\n'"

// Whether a text that begins with `head` is of some kind.
typedef bool input_test(struct span head);

struct input {
    struct place place;  // the line is that of input_line; other readers count for themselves
    bool failed;         // an error has been printed; the reading calls now find nothing
    bool unterminated;   // the line or block just handed out is the last, and had no newline
    bool one_of_several; // files on the command line
    bool is_copied;      // by a reader that keeps every byte, gzip amid plain text too
    bool cut_reported;
    bool damaged;     // the reader has left out some of the profile, and has warned of it
    bool foreign;     // the reader has found no profile, and has said nothing
    bool seems_other; // it begins as another format than its reader is for

    input_test *is_profile; // see input_allow_program_output
    uint64_t gzip_probed;   // the offset up to which gzip amid plain text has been dealt with
    bool gzip_noted;

    struct source *source; // NULL for bytes in memory
    struct buf window;
    size_t taken;     // bytes of the window already handed out
    uint64_t dropped; // bytes before the window
    struct span block;
};

// What messages call the input with this path.
static inline const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "stdin" : path;
}

// Opens a file, or stdin for "-". `path` must outlive the input.
bool input_open(struct input *in, const char *path);

// Reads a copy of `bytes`.
void input_open_bytes(struct input *in, const char *name, struct span bytes);

// For a reader whose profile may share a pipe with a program's own output. Gzip data may then stand
// before or amid plain text, unless `is_profile` knows what it inflates to. Call it before reading.
void input_allow_program_output(struct input *in, input_test *is_profile);

// Ends that.
void input_forbid_program_output(struct input *in);

// For `return input_reject(in)` in a reader that finds no profile. Its caller says so.
static inline bool input_reject(struct input *in)
{
    in->foreign = true;
    return false;
}

// Warns of a cut-off gzip stream unless the reader did, and says whether reading went well.
bool input_close(struct input *in);

// The bytes read and not yet taken.
static inline struct span input_pending(const struct input *in)
{
    return span_from(buf_span(&in->window), in->taken);
}

static inline void input_take(struct input *in, size_t size)
{
    in->taken += size;
}

// The offset of the first pending byte in the input, after inflation.
static inline uint64_t input_offset(const struct input *in)
{
    return in->dropped + in->taken;
}

// Reads until `size` bytes are pending or the input ends, and returns all that are pending.
struct span input_peek(struct input *in, size_t size);

// Takes as many whole lines as have arrived, exactly as they are. The block ends in a newline: a
// last line without one comes alone, gets one, and sets `unterminated`. False at the end. Gzip
// data amid the text is an error, or a warning if the input `is_copied`.
bool input_block(struct input *in, struct span *block);

// Takes one line, without its line end or byte-order mark. False at the end. Text whose lines end
// in CR alone, which would pass for one long line, is an error.
bool input_line(struct input *in, struct span *line);

// The offset of the line that input_line will take next.
static inline uint64_t input_line_offset(const struct input *in)
{
    return input_offset(in) - in->block.size;
}

// A line without the carriage returns at its end and the byte-order mark at its start.
struct span input_strip_line(struct span line);

// The start of a text, without its byte-order mark and the white space after that.
struct span input_strip_head(struct span head);

// Takes all that is left. Fails past LIMIT_DOCUMENT, and on a cut-off gzip stream.
bool input_rest(struct input *in, struct span *bytes);

// Known once something has been read.
bool input_is_gzip(const struct input *in);

// Whether the input has turned out to be a gzip stream that stops short.
bool input_is_cut_gzip(const struct input *in);

// Warns that the input stops short at `line`, and marks it as damaged. Losses add up as for
// diag_warn_loss.
void input_warn_cut_off(struct input *in, uint64_t line, struct loss loss);

// "UTF-16" or the like if `head`, the start of an input, is in such an encoding; or else NULL.
const char *input_wide_encoding(struct span head);

// Fails, naming the cure, unless the encoding is NULL.
bool input_check_encoding(const struct input *in, const char *encoding);

#endif
