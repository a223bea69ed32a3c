// What it means when a program loads its stack pointer, and does not just add to it. It may be
// ending a frame, unwinding by longjmp or an exception, or changing to another stack, which can lie
// anywhere: next to this one, or even inside one of its frames.
//
// So addresses alone cannot tell. But a program that comes back to a stack lands where it once made
// a call, or very near, and each stack's frames say where those places are. A landing that is near
// none of them is on a new stack.
//
// Nothing says when a stack is left for good, as a coroutine's is at its end, or a signal handler's
// by longjmp. It stays suspended until another stack is seen to have taken its memory.
#ifndef VALGRIND_LEAP_H
#define VALGRIND_LEAP_H

#include "stack.h"

// All the stacks of a process. Its maker sets the tree, and zeroes the rest.
struct stacks {
    struct tree tree;
    struct stack **all; // by base
    size_t count, capacity;
};

struct leap {
    uintptr_t from, to; // stack pointers
    // If the program also jumps or returns, the function that it lands in; otherwise 0.
    uint32_t function;
    bool at_start; // of that function, as its symbol shows
    // What a function that begins here would return to.
    uintptr_t return_sp;
    // It lands in code without a symbol where no function can begin, so in any that is running.
    bool amid_unnamed;
};

// The stack of a new thread, which starts where `leap` lands. `stacks` owns it.
struct stack *leap_start(struct stacks *stacks, uint32_t thread, struct leap leap);

// The stack that a thread is on after a leap from `stack`, which may be gone then. A new stack that
// the program jumps to is a coroutine, and has no callers. Any other goes on from the old one.
struct stack *leap_follow(struct stacks *stacks, struct stack *stack, struct leap leap);

// The same for a return that has loaded no stack pointer, and yet matches no call. If a branch came
// between the two, this is where a coroutine starts.
struct stack *leap_return(struct stacks *stacks, struct stack *stack, struct leap leap);

// The same for a leap to a signal handler, which stands on what it has interrupted.
struct stack *leap_interrupt(struct stacks *stacks, struct stack *stack, struct leap leap);

// Frees a stack, as when its thread has ended.
void stacks_drop(struct stacks *stacks, struct stack *stack);

// Replaces the tree with one that has only the nodes of the stacks, and no costs.
void stacks_restart(struct stacks *stacks);

#endif
