// Writes a tree as a callgrind file: a part for each thread, and a record for each node, in the
// order of returns. A record with k calls so owns the last k records that no other has claimed.
//
//     # callgrind format
//     version: 1
//     creator: cg-record
//     cmd: ./shop
//     pid: 4242
//     part: 1
//     thread: 1
//     positions: line
//     events: Ir
//     summary: 34             of the whole process
//     ob=(1) /opt/shop
//     fl=(1) /src/shop.c
//     fn=(3) tax
//     8 30                    the function's first line, and its own cost
//     fn=(2) main
//     20 4
//     cfn=(3)
//     calls=2 8
//     0 30                    the lines of calls are not known
//     totals: 34
//
// A line "# continued" after a call's cost says that its count of 1 stands for 0: the call was
// made, and is counted, in another thread or an earlier file.
//
// With lines, the creator is "cg-record --lines". A record then goes on with the cost of each line
// and the calls from it, and ends in "# inlined" if its function is:
//
//     fn=(4) rate
//     2 0
//     3 12
//     # inlined
//     fn=(3) tax
//     8 0
//     9 18
//     cfn=(4)
//     calls=1 2
//     9 12
//
// With a heap, the events are "Ir allocs allocated peak leaked", and zeros at the end of a line are
// left out.
#ifndef VALGRIND_PROFILE_H
#define VALGRIND_PROFILE_H

#include "heap.h"
#include "lines.h"

// Equal objects and files have equal pointers.
struct profile_function {
    const char *object, *file, *name;
    uint32_t line;
    bool inlined;
};

struct profile {
    const struct tree *tree; // after tree_sum
    const struct profile_function *functions;
    uint32_t function_count; // with the unused 0
    uint32_t thread_count;   // the highest number that a thread has had
    uint32_t pid;
    const char *command;
    const struct lines *lines;    // by which the tree has been expanded, or NULL
    const struct heap_cost *heap; // from heap_sum, or NULL
};

// Whether anything is counted in or below a node.
bool profile_has_cost(const struct profile *profile, uint32_t node);

// Takes the next bytes, and says whether that went well.
typedef bool profile_sink(void *context, const char *bytes, size_t size);

// Fails, in silence, if `sink` does.
bool profile_write(const struct profile *profile, profile_sink *sink, void *context);

#endif
