// The lines around the bodies of a callgrind file:
//
//     hello# callgrind format      the program's own output may come first
//     version: 1
//     creator: callgrind-3.19.0
//     pid: 4242
//     part: 1                      a part with other numbers continues the run, and its ids
//     thread: 2
//     positions: instr line
//     events: Ir Dr
//     summary: 9 4                 never trusted as a total
//     ...
//     totals: 9 4
#ifndef FORMAT_CALLGRIND_HEADER_H
#define FORMAT_CALLGRIND_HEADER_H

#include "base/text/buf.h"

#define CALLGRIND_MARKER "# callgrind format"

// From CREATOR_VALGRIND on, these are the writers that mark the end of a profile.
enum callgrind_creator {
    CREATOR_UNNAMED,
    CREATOR_OTHER,
    CREATOR_RUBY_PROF,
    CREATOR_VALGRIND,
    CREATOR_CACHEGRIND,
    CREATOR_XTREE, // Valgrind's --xtree-leak and --xtree-memory
    CREATOR_XDEBUG,
    CREATOR_RECORDER // cg-record
};

// Who wrote a header, and for what.
struct callgrind_origin {
    enum callgrind_creator creator;
    uint64_t pid, part, thread; // 0 if not given
    bool numbered;              // it gives a part or a thread
    bool has_lines;             // cg-record was asked for them
    bool marked;                // by CALLGRIND_MARKER
    bool late;                  // it counts from an earlier dump, and not from the program's start
    uint64_t junk;              // lines that are no part of a profile
};

// A block of header lines. It starts zeroed. What it means is decided when a body follows.
struct callgrind_header {
    struct callgrind_origin origin;
    bool opens; // it has a line that only the start of a file has
    bool has_events, has_positions, has_summary;
    struct buf events, positions, totals, command; // the values of those lines
    struct buf lines;                              // those that describe the run
};

// Takes the line "key: value". False, in silence, if the key is unknown.
bool callgrind_header_add(struct callgrind_header *header, struct span key, struct span value);

// Frees the buffers, and leaves the header empty.
void callgrind_header_clear(struct callgrind_header *header);

#endif
