// Guesses the format of input that has failed to parse, so that the refusal can name the tools that
// would read it. A reader accepts by its own grammar, and never by this guess.
#ifndef FORMAT_SNIFF_H
#define FORMAT_SNIFF_H

#include "base/io/input.h"

enum format {
    FORMAT_UNKNOWN,
    FORMAT_EMPTY,
    FORMAT_COLLAPSED,
    FORMAT_CALLGRIND,
    FORMAT_WEBGRIND,
    FORMAT_RPROF,
    FORMAT_JSON,
    FORMAT_JSLB,
    FORMAT_NPS,
    FORMAT_NPSS,
    FORMAT_PPROF,
    FORMAT_OLD_PPROF,
    FORMAT_NIMPROF,
    FORMAT_PERF,
    FORMAT_PERF_SCRIPT,
    FORMAT_DTRACE,
    FORMAT_BPFTRACE,
    FORMAT_ARCHIVE,
    FORMAT_BINARY,
    FORMAT_CR_LINES,
};

enum { SNIFF_SIZE = 4096 };

// The start of an input, kept for a refusal that comes after it has been read.
struct sniff {
    const char *name;
    char head[SNIFF_SIZE];
    size_t size;
};

// Copies the start of what is left of an input, and takes nothing.
struct sniff sniff_keep(struct input *in);

static inline struct span sniff_head(const struct sniff *sniff)
{
    return (struct span){sniff->head, sniff->size};
}

// What the input seems to be.
enum format sniff_guess(const struct sniff *sniff);

// Says that the input is not in the format `wanted`, and what it seems to be. `advice` follows if
// that is nothing known. Always fails.
bool sniff_refuse(const struct sniff *sniff, const struct input *in, enum format wanted,
                  const char *advice);

// An input_test for a callgrind profile, which may come after other text.
bool sniff_has_callgrind(struct span head);

// For a tool that reads both webgrind's files and callgrind's. Takes nothing.
bool sniff_is_webgrind(struct input *in);

#endif
