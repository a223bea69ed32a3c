// Whether a sample's outermost frame is its true root, as far as the other samples can tell.
//
// Up to R 4.2, a sample gets no further frame once its line has 10,000 bytes, and nothing marks the
// loss. Later versions write a sample whole or not at all. The file does not name the version, so a
// sample that ends where the older ones stop is held until its run has been read.
#ifndef FORMAT_RPROF_ROOTS_H
#define FORMAT_RPROF_ROOTS_H

#include "format/rprof/tally.h"

// Where a function has stood in the samples so far, at whatever line.
struct rprof_role {
    bool is_root, is_called;
};

struct rprof_held_stack {
    struct place place;
    uint32_t outermost; // a name
    bool is_recursive;
};

// It starts as {tree}, and borrows that.
struct rprof_roots {
    struct stack_tree *tree;
    VEC(struct rprof_role) roles; // by name, which is an id in the tree's strings

    // Of this run:
    bool is_newer;                       // it has a sample that R 4.2 could not have written
    struct intern frames;                // of each distinct stack that is held, as bytes
    VEC(struct rprof_held_stack) stacks; // by id in `frames`
    VEC(struct rprof_count) samples;     // with those ids as their stacks
};

// The role of the outermost function of a stack that has not been added yet.
struct rprof_role rprof_roots_role(const struct rprof_roots *roots, struct rprof_stack stack);

// Whether a sample of Rprof's ends where R 4.2 stops, given the size of its line and where on that
// its last frame or position starts. It also notes what the sample shows of R's version.
bool rprof_roots_fills_line(struct rprof_roots *roots, size_t size, size_t last_item_start);

// The node for a stack that is whole.
uint32_t rprof_roots_add(struct rprof_roots *roots, struct rprof_stack stack);

// Holds a sample that fills its line. A warning about it will blame `place`.
void rprof_roots_hold(struct rprof_roots *roots, struct rprof_stack stack, uint64_t bytes,
                      struct place place);

// Counts the samples held. Those that seem to have lost frames go under [truncated], with a
// warning. Fails as rprof_tally_add does.
bool rprof_roots_end_run(struct rprof_roots *roots, struct rprof_tally *tally);

void rprof_roots_free(struct rprof_roots *roots);

#endif
