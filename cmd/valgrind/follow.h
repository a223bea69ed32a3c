// Follows the thread that is running, from what the instrumented code reports.
//
// Each report begins with `cost`, the instructions since the last one, which belong to the function
// that was running until now. `sp` is the stack pointer, and `target` the address that is next.
#ifndef VALGRIND_FOLLOW_H
#define VALGRIND_FOLLOW_H

#include "model/switch.h"

struct follower {
    struct stacks stacks;
    struct stack *stack; // of the thread that is running
    // All ones while that may have no frames, so that every jump through a pointer is reported.
    uintptr_t jump_mask;
    uint32_t thread_count; // so far; they are numbered from 1, and no number is used twice
    uint32_t prune_at;     // this many nodes
};

// There is one, and the reports have no way to be handed it.
extern struct follower follower;

// Starts with an empty tree of at most this many nodes.
void follow_init(uint32_t most_nodes);

// Goes on with this stack.
void follow_stack(struct stack *stack);

// Turns the counting on or off. The stacks are followed either way.
void follow_count(bool counting);

// The first instruction of a function is next.
void follow_entry(uintptr_t cost, uintptr_t sp, uintptr_t function);

// A path has been run, as stack_charge_path says. This is the one report without a `cost`.
void follow_path(uintptr_t path, uintptr_t length, uintptr_t position);

// A call through a pointer, or a stub's jump.
void follow_call(uintptr_t cost, uintptr_t sp, uintptr_t target);

// Any other jump through a pointer, if it leaves its object or `jump_mask` is set.
void follow_jump(uintptr_t cost, uintptr_t sp, uintptr_t target);

// A return in a block that has not loaded the stack pointer.
void follow_return(uintptr_t cost, uintptr_t sp, uintptr_t target);

// The stack pointer has been loaded, and was `old_sp`. If that was not on the way to a return or a
// jump through a pointer, the target is 0.
void follow_switch(uintptr_t cost, uintptr_t sp, uintptr_t target, uintptr_t old_sp);

// The switch that those arguments describe.
struct stack_switch follow_describe_switch(uintptr_t sp, uintptr_t target, uintptr_t old_sp);

#endif
