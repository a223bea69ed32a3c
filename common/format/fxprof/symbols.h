// Gives a raw samply profile its names, through the request and the answer of a symbol server.
#ifndef FORMAT_FXPROF_SYMBOLS_H
#define FORMAT_FXPROF_SYMBOLS_H

#include "base/io/input.h"
#include "base/io/json.h"

// It starts as {out}.
struct fxprof_symbolicator {
    struct output *out;
    json_t *answer; // NULL until fxprof_read_answer; the caller releases it
};

// Loads a server's answer for `symbolicator`, a struct fxprof_symbolicator. Fails if it is none.
bool fxprof_read_answer(struct input *in, void *symbolicator);

// Reads a profile. With an answer, writes it with its names, and notes how many addresses have
// none; without, writes the request. Fails as fxprof_load does, on a layout without addresses, and
// on the answer for another profile.
bool fxprof_symbolicate(struct input *in, void *symbolicator);

#endif
