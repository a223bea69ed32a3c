// Runs a command under our Valgrind tool, which is in cmd/valgrind/. Each process sends its
// profile through the journal, and when the command has ended they are joined into one file.
#ifndef RECORD_RECORD_H
#define RECORD_RECORD_H

#include "base/cli.h"
#include "record/limit.h"

struct record_options {
    const char *output; // NULL or "-" for stdout, and the command's own then goes to stderr
    uint64_t most_nodes;
    bool lines, heap;
    bool paused; // until the command asks to count
};

// Returns the exit status: the command's, unless it cannot be run, or succeeds but leaves no
// profile. Exits on a usage error, and ends by the signal as child_pass_on says.
int record_command(struct cli_words command, const struct record_options *options);

#endif
