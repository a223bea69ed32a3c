// Turns the locations of a sample into frames. One location is several where code was inlined.
#ifndef FORMAT_PPROF_STACK_H
#define FORMAT_PPROF_STACK_H

#include "format/pprof/tables.h"
#include "stacks/tree.h"

// Where a location has its frames in `known`. The count is 0 until a sample has needed them.
struct pprof_run {
    uint32_t start, count;
    size_t label_bytes;
};

struct pprof_stack {
    const struct pprof_tables *tables;
    struct frames *frames;
    bool lines;

    VEC(uint32_t) path; // innermost first
    size_t label_bytes;
    bool has_nameless; // in any stack so far

    struct pprof_run *runs; // by index of location
    VEC(uint32_t) known;
    uint64_t allowance;
    struct buf label;
};

// The two arguments outlive the result. With `lines`, frames have their positions.
struct pprof_stack pprof_stack_make(const struct pprof_tables *tables, struct frames *frames,
                                    bool lines);

// Begins the next sample.
void pprof_stack_clear(struct pprof_stack *stack);

// Adds the frames of the location with this id to `path`. Fails on damage, and past a limit.
bool pprof_stack_push(struct pprof_stack *stack, uint64_t id);

// Accounts for work on a text of this size. A few bytes of a profile can refer to a long name or to
// thousands of inlined frames again and again, so this fails once the work is out of all
// proportion.
bool pprof_stack_spend(struct pprof_stack *stack, size_t size);

void pprof_stack_free(struct pprof_stack *stack);

#endif
