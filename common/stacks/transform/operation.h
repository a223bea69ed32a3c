// What a user can ask to have done to stacks, by pattern and by share, with the notes and refusals
// that go with it.
#ifndef STACKS_TRANSFORM_OPERATION_H
#define STACKS_TRANSFORM_OPERATION_H

#include "stacks/transform/runtime.h"

enum stack_operation_kind {
    STACK_OPERATION_KEEP,
    STACK_OPERATION_DROP,
    STACK_OPERATION_FROM,
    STACK_OPERATION_UNTIL,
    STACK_OPERATION_ONLY,
    STACK_OPERATION_HIDE,
    STACK_OPERATION_HIDE_RUNTIME,
    STACK_OPERATION_STRIP,
    STACK_OPERATION_PRUNE,
    STACK_OPERATION_FOLD_RECURSION,
    STACK_OPERATION_INVERT,
};

// Only the fields that its kind takes mean anything.
struct stack_operation {
    enum stack_operation_kind kind;
    const char *option; // its name, for messages
    const char *text;   // a pattern, an expression, or the name of the runtime
    enum runtime_id runtime;
    uint64_t share; // of the total, as number.h counts shares
    bool follows;   // another
};

// Exits with a usage error if no input could make the operation right.
void stack_operation_check(struct stack_operation operation);

// Notes the share that is left if it drops stacks. Fails if none is left, or if its pattern
// matches no frame of the stacks as they now are.
bool stack_operation_apply(struct stack_tree *tree, struct stack_operation operation);

// The same for several, in order. Those of STACK_OPERATION_ONLY that stand together act as one,
// which keeps what any of them picks.
bool stack_operation_apply_all(struct stack_tree *tree, const struct stack_operation *operations,
                               size_t count);

#endif
