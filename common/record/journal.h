// The journal, in which the Valgrind tool tells of every process of a recording:
//
//     start 41 make                      it runs this command
//     start 42 make                      a fork, as its parent tells
//     wrote 42 830 0 callgrind.out.42    a profile: its total, how much is folded, and its file
//     start 42 cc -c shop.c              after an exec
//     failed 42 28                       a profile could not be written, with this errno
//     end 42
#ifndef RECORD_JOURNAL_H
#define RECORD_JOURNAL_H

#include "base/idmap.h"
#include "base/input.h"

struct journal_process {
    uint32_t pid;
    bool ended;
    struct span command;
};

// It starts zeroed.
struct journal {
    VEC(struct journal_process) processes;
    VEC(struct span) files; // of the profiles, in the order of their ends; each ends in a NUL
    uint64_t total, folded; // instructions in those
    int error;              // of a profile that could not be written, or 0

    struct idmap ids; // by pid
    struct arena text;
};

// Reads `in` for `journal`, a struct journal. Fails only if `in` does.
bool journal_read(struct input *in, void *journal);

// Warns of all that the profiles lack: callers that are folded, and processes that have not ended
// well.
void journal_warn(const struct journal *journal);

void journal_free(struct journal *journal);

#endif
