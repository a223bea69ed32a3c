// Turns the weights of a profile's samples into the values of a tree's first event.
#ifndef FORMAT_FXPROF_WEIGHTS_H
#define FORMAT_FXPROF_WEIGHTS_H

#include "format/fxprof/document.h"
#include "stacks/tree.h"

// Serves the profiles of one input. It starts as {tree, document, place}.
struct fxprof_weights {
    struct stack_tree *tree;
    const struct fxprof_document *document;
    struct place place;

    const json_t *header; // of a profile that we wrote, or else NULL
    double scale;         // from a weight to the event's unit
    double carry;         // of weights that are not whole
};

// Turns to the next profile. If we wrote it, the tree gets its caveats.
void fxprof_weights_enter(struct fxprof_weights *weights, const json_t *profile);

// Readies the event for a thread whose weights are of this type. Milliseconds are read as
// microseconds, unless we wrote the profile and it has its unit. Fails as event_use does.
bool fxprof_weights_use(struct fxprof_weights *weights, struct span type);

// A cell of the weights, in the event's unit. One that holds no number weighs 1.
double fxprof_weight(const struct fxprof_weights *weights, const json_t *cell);

// Adds a cell at a node, or else a sum of what fxprof_weight gave. A negative one counts as 0, with
// a warning. Fails as stack_tree_add does.
bool fxprof_weights_add(struct fxprof_weights *weights, uint32_t node, const json_t *cell);
bool fxprof_weights_add_sum(struct fxprof_weights *weights, uint32_t node, double sum);

#endif
