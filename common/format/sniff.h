// Recognises input by its first bytes, so that a refusal can name the tool that would read it.
#ifndef FORMAT_SNIFF_H
#define FORMAT_SNIFF_H

#include "base/input.h"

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
    FORMAT_PERF,
    FORMAT_ARCHIVE,
    FORMAT_BINARY,
    FORMAT_CR_LINES,
};

enum { SNIFF_SIZE = 4096 };

// The start of an input, kept for a refusal that comes after it has been read.
struct sniff {
    enum format format;
    char head[SNIFF_SIZE];
    size_t size;
};

// Looks at an input from which nothing has been taken, and takes nothing.
struct sniff sniff_input(struct input *in);

// Says that the input is not `wanted` ("a callgrind profile"), and what it seems to be. `advice`
// follows if that is nothing known. Always fails.
bool sniff_refuse(const struct sniff *sniff, const struct input *in, const char *wanted,
                  const char *advice);

#endif
