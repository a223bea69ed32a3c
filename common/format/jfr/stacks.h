// Turns the stack traces and threads of one chunk into nodes.
#ifndef FORMAT_JFR_STACKS_H
#define FORMAT_JFR_STACKS_H

#include "format/format.h"
#include "format/jfr/chunk.h"

// The first three are given, and the rest starts zeroed.
struct jfr_stacks {
    const struct reading *reading;
    struct jfr_chunk *chunk;
    uint64_t most_frames; // a stack of so many is truncated though it does not say so; or 0

    struct id_table functions, roots, inlined; // by constant
    struct idmap nodes;                        // by stack trace and root
    VEC(uint32_t) path;                        // innermost first
    struct buf name, class, descriptor;
};

// Finds the node for the values of a sample. It is NO_ID if the chunk is cut before a part of the
// stack. Fails, blaming `place`, past the limits on a stack.
bool jfr_stacks_find(struct jfr_stacks *stacks, struct jfr_value thread, struct jfr_value trace,
                     struct place place, uint32_t *node);

void jfr_stacks_free(struct jfr_stacks *stacks);

#endif
