// The stack of each node of a V8 profile.
#ifndef FORMAT_V8_STACKS_H
#define FORMAT_V8_STACKS_H

#include "format/v8/costs.h"
#include "stacks/tree.h"

struct v8_stack {
    uint32_t node; // of the tree; STACK_ROOT for V8's (root), which is no frame
    bool is_idle;
    bool is_truncated; // it seems to lack its outer frames, and is under [truncated]
};

// Adds the stacks to the tree, without their costs, and returns them by node in an array that the
// caller frees. Fails, blaming `place`, unless the nodes make one tree.
struct v8_stack *v8_stacks_make(const struct v8_document *document, const struct v8_cost *costs,
                                struct stack_tree *tree, struct place place);

#endif
