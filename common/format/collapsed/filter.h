// Rewrites the names in a stream of any text, so that lines of collapsed stacks stay such lines.
#ifndef FORMAT_COLLAPSED_FILTER_H
#define FORMAT_COLLAPSED_FILTER_H

#include "base/io/input.h"
#include "base/io/output.h"
#include "base/io/relay.h"

struct collapsed_filter {
    text_rewriter *rewrite; // gets what stands between semicolons, and never a stack's weight
    void *contexts[RELAY_WORKERS]; // by thread; they may be one if it is only read
    char sign;                     // a line without this byte has nothing to rewrite
    struct output *out;
};

// Copies `in` for `filter`, a struct collapsed_filter, and answers each line as it arrives. In a
// line of stacks, a semicolon that rewriting brings becomes a colon, and their header is
// kept. Warns of gzip amid plain text. Fails on UTF-16, and past the limit on a line.
bool collapsed_filter_text(struct input *in, void *filter);

#endif
