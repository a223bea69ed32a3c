// The journal: a socket on which the Valgrind tool, in every process of a recording, tells the
// launcher what happens and sends its profiles. The kernel keeps the messages apart, and says which
// process sent each.
//
//     start make          the process runs this command: at its start, and after an exec has failed
//     fork 41 42          it has a child, by their ids as it knows them
//     saving              a profile begins,
//     data # callgrind    comes in pieces,
//     heap 2 90 80 0 0    has these totals of allocs, allocated, peak, leaked and other mappings,
//     no-allocator        or else is of a program that has called no allocator,
//     saved 830 0         and is whole: its total, and how much of that is folded
//     lines found         its program has lines; if not, its language: "nim", "rust" or "other"
//     lines fileless      it has, but some inlined calls have no file
//     exec                it executes a program, which will tell of its start if Valgrind runs it
//     unreachable         the same, but it can no longer reach Valgrind
//     unpaused 5120       it asked to start counting, but had counted this much already
//     threads 5000        it is ended for passing this limit
//     end
//     end failed          by a status other than 0, or by a signal other than SIGPIPE
#ifndef RECORD_JOURNAL_H
#define RECORD_JOURNAL_H

#include "base/table/idmap.h"
#include "record/spool.h"

// By the last thing that the process has said.
enum journal_state {
    JOURNAL_RUNNING,
    JOURNAL_SAVING,
    JOURNAL_EXEC,
    JOURNAL_UNREACHABLE,
    JOURNAL_ENDED
};

// What the processes have said of their lines. A later one here outweighs an earlier.
enum journal_lines {
    JOURNAL_NO_LINES,
    JOURNAL_NO_RUST_LINES,
    JOURNAL_NO_NIM_LINES,
    JOURNAL_HAS_LINES,
    JOURNAL_LACKS_FILES
};

struct journal_process {
    uint32_t pid;
    enum journal_state state;
    struct span command;
    uint64_t thread_limit;        // that it has passed, or 0
    struct spool_pieces arriving; // of the profile that it is saving
    bool lost_piece, has_failed;
};

// Sums over the profiles.
struct journal_heap {
    uint64_t allocs, allocated, peak, leaked;
    uint64_t largest_peak;
    uint64_t mapped;          // by the programs themselves, outside any allocator
    size_t seen, unseen;      // profiles of programs that have called an allocator, and the rest
    struct span first_unseen; // a command
};

struct journal {
    int socket, tool_socket; // the launcher's end, and the one for the command to inherit
    struct spool spool;
    struct spool_pieces profiles; // the whole ones, in the order of their ends
    size_t profile_count;
    uint64_t total, folded, unpaused; // instructions
    struct journal_heap heap;
    enum journal_lines lines;
    int error; // of a profile that could not be stored, or 0

    VEC(struct journal_process) processes;
    struct idmap ids; // by pid
    struct arena text;
};

// Fails if the socket or the temporary file cannot be made. Call journal_free either way.
bool journal_open(struct journal *journal);

// Takes one message, if one is waiting. False if none is.
bool journal_receive(struct journal *journal);

// Once the command has ended, takes what has been sent, and the rest of any profile under way.
// With `patient`, processes that are still running get a moment to end. Then nothing more is taken.
void journal_drain(struct journal *journal, bool patient);

// Whether every process has ended well, and saved all that it counted.
bool journal_is_complete(const struct journal *journal);

// How many processes have failed, other than the command's own.
size_t journal_failed_children(const struct journal *journal);

// Warns of all that the profiles lack: callers that are folded, and processes that have not ended
// well.
void journal_warn(const struct journal *journal);

void journal_free(struct journal *journal);

#endif
