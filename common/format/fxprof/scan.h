// Streams a Firefox Profiler profile, of any layout, past a function that rewrites its names.
#ifndef FORMAT_FXPROF_SCAN_H
#define FORMAT_FXPROF_SCAN_H

#include "base/io/input.h"
#include "base/io/output.h"

// What meta.symbolicated says. If it is false, the viewer looks names up again.
enum fxprof_mark { FXPROF_UNMARKED, FXPROF_SYMBOLICATED, FXPROF_UNSYMBOLICATED };

struct fxprof_scan_options {
    struct output *out;
    text_rewriter *rewrite; // for each string of a string table; may be NULL
    void *context;
    uint64_t most_bytes; // 0 for no limit
    // Unless NULL, the only keys of threads and of their tables whose values are copied.
    const char *const *keys;
    size_t key_count;
};

// It starts as {options}.
struct fxprof_scan {
    struct fxprof_scan_options options;

    uint64_t strings, changed, addresses; // in the string tables
    enum fxprof_mark mark;
};

// Whether what is left of `in` may begin with a profile. Takes nothing.
bool fxprof_follows(struct input *in);

// Copies the next profile of `in` to the output, and leaves what follows it. Rejects what is no
// JSON. Fails on broken JSON and on what is no profile; unless that shows only late, nothing has
// then been flushed.
bool fxprof_scan_next(struct input *in, struct fxprof_scan *scan);

// Fails if anything follows the profile just read.
bool fxprof_check_end(struct input *in);

// Warns, and names the cure, if the profile scanned has addresses where its names should be.
void fxprof_warn_of_addresses(const struct fxprof_scan *scan, struct place place);

#endif
