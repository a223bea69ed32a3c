// Tells the format of an input by its start. Valid collapsed stacks are never taken for anything
// else: a name can look like anything, so a line that is a stack is no sign of another format.
#ifndef LOAD_PROBE_H
#define LOAD_PROBE_H

#include "format/format.h"
#include "load/foreign.h"

struct guess {
    const struct format *format; // NULL if none has shown itself
    size_t start;                // of the profile, if a program's own output is to be skipped
    bool is_exhausted; // there is more input, and what was seen is neither that nor stacks
    // For a refusal:
    bool has_other_lines; // than stacks and comments
    struct foreign_format foreign;
    const char *encoding; // as input_wide_encoding says
    enum { GUESS_TEXT, GUESS_EMPTY, GUESS_JSON, GUESS_BINARY } kind;
};

// Looks at about `most` bytes at most, and takes none.
struct guess probe_input(struct input *in, size_t most);

// An input_test for any format.
bool probe_is_profile(struct span head);

// The description of the format that a line which is no stack belongs to, or NULL.
const char *probe_identify_line(struct span line);

// Whether the input has shown itself to be something, other than in this format.
bool probe_is_other(const struct guess *guess, const struct format *format);

// Says that the input is not in the format `wanted`, or if that is NULL in any, and what it seems
// to be. Always fails.
bool probe_refuse(const struct guess *guess, const struct input *in, const struct format *wanted);

// The same, for an input that the reader of the format `tried` has rejected.
bool probe_refuse_rejected(struct guess guess, const struct input *in, const struct format *tried,
                           const struct format *wanted);

#endif
