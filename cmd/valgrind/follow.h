// Follows the thread that is running, from what the instrumented code reports.
//
// Each report begins with `cost`, the instructions since the last one, which belong to the function
// that was running until now. `sp` is the stack pointer, and `target` the address that is next.
#ifndef VALGRIND_FOLLOW_H
#define VALGRIND_FOLLOW_H

#include "leap.h"

struct follower {
    struct stacks stacks;
    struct stack *stack; // of the thread that is running
};

// There is one, and the reports have no way to be handed it.
extern struct follower follower;

// The first instruction of a function is next.
void follow_entry(uintptr_t cost, uintptr_t sp, uintptr_t function);

// A call through a pointer, or a stub's jump.
void follow_call(uintptr_t cost, uintptr_t sp, uintptr_t target);

// Any other jump through a pointer, if it leaves its object.
void follow_jump(uintptr_t cost, uintptr_t sp, uintptr_t target);

// A return in a block that has not loaded the stack pointer.
void follow_return(uintptr_t cost, uintptr_t sp, uintptr_t target);

// The stack pointer has been loaded, and was `old_sp`. If that was not on the way to a return or a
// jump through a pointer, the target is 0.
void follow_leap(uintptr_t cost, uintptr_t sp, uintptr_t target, uintptr_t old_sp);

// The leap that those arguments describe.
struct leap follow_describe_leap(uintptr_t sp, uintptr_t target, uintptr_t old_sp);

#endif
