// Decides which stack a program is on when it loads its stack pointer, and does not just add to it.
// It may be ending a frame, unwinding by longjmp or an exception, or switching to another stack,
// which can lie anywhere: next to this one, or even inside one of its frames.
//
// So addresses alone cannot tell. The evidence, from the best to the weakest:
//
//  1. It returns from the top frame of a suspended stack, or makes a tail call in its place, and
//     the stack's return addresses are all there.
//  2. It lands where a stack once made a call, or very near, as longjmp does.
//  3. It lands in a frame of the function that it jumps to.
//
// With none of these, it is on a new stack. If it jumps there, that is a coroutine, and has no
// callers. If not, the running function has only moved, as Go's do to call the scheduler, and the
// new stack stands on it. Should that function return or jump before long, the question is asked
// again.
#ifndef VALGRIND_SWITCH_H
#define VALGRIND_SWITCH_H

#include "stacks.h"

struct stack_switch {
    uintptr_t from, to; // stack pointers; a new thread comes from 0
    // If the program also jumps or returns, the function that it lands in; otherwise 0.
    uint32_t function;
    bool at_start; // of that function, as its symbol shows
    // What a function that begins here would return to.
    uintptr_t return_sp;
    // It lands in code without a symbol where no function can begin, so in any that is running.
    bool amid_unnamed;
    // It lands in code without a symbol where one can.
    bool may_be_start;
    uintptr_t target; // the address that it lands at, or 0
};

// The stack of a new thread, which starts where `change` lands.
struct stack *switch_start(struct stacks *stacks, uint32_t thread, struct stack_switch change);

// The stack that a thread is on after it has loaded the stack pointer. It was on `stack`, which may
// be gone then.
struct stack *switch_follow(struct stacks *stacks, struct stack *stack, struct stack_switch change);

// The same for a return that has loaded no stack pointer, and yet matches no call.
struct stack *switch_return(struct stacks *stacks, struct stack *stack, struct stack_switch change);

// The same for a jump through a pointer on a stack without frames.
struct stack *switch_jump(struct stacks *stacks, struct stack *stack, struct stack_switch change);

// The same for the start of a function there, which will return to above the stack's base.
struct stack *switch_enter(struct stacks *stacks, struct stack *stack, uintptr_t sp,
                           uintptr_t return_sp);

// The same for the start of a signal handler, which stands on what it has interrupted.
struct stack *switch_to_handler(struct stacks *stacks, struct stack *stack,
                                struct stack_switch change);

// The same for the return from one. The handler may have changed the context that it returns to:
// Go's pushes a call onto it, to preempt a goroutine or to panic.
struct stack *switch_from_handler(struct stacks *stacks, struct stack *stack,
                                  struct stack_switch change);

#endif
