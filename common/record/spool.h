// Keeps the profiles of a recording until its command has ended. They arrive in pieces, those of
// several processes mixed, and go into one temporary file. It has no name, so nothing is left
// behind however the launcher ends.
#ifndef RECORD_SPOOL_H
#define RECORD_SPOOL_H

#include "base/io/output.h"
#include "base/mem.h"

struct spool_piece {
    uint64_t offset;
    size_t size;
};

// It starts zeroed, and its owner frees `at`.
struct spool_pieces {
    struct spool_piece *at;
    size_t count, capacity;
};

struct spool {
    const char *folder;
    int file;
    uint64_t size;
};

// Makes the file in TMPDIR, for the caller to close. Fails if it cannot.
bool spool_open(struct spool *spool);

// Stores the bytes, and adds them to `pieces`. Returns 0, or the errno of a write that failed.
int spool_add(struct spool *spool, struct span bytes, struct spool_pieces *pieces);

// Writes the pieces to `out`. Fails if they cannot be read.
bool spool_copy(const struct spool *spool, const struct spool_pieces *pieces, struct output *out);

#endif
