// The shadow of one machine stack: the functions that are running on it, each with its node.
//
// Calls and returns do not pair up, what with tail calls, longjmp and exceptions. So a frame
// remembers the stack pointer that its function will return to, and ends when that is reached:
//
//     main    returns to 900
//     buy     returns to 840
//     route   returns to 800
//     tax     returns to 800      a tail call, which ends together with route
#ifndef VALGRIND_STACK_H
#define VALGRIND_STACK_H

#include "tree.h"

// Deeper nodes are folded, which leaves the tools that read a profile room under their limit of a
// million frames.
enum { STACK_MOST_DEPTH = 990000 };

struct stack_frame {
    uintptr_t return_sp;
    uint32_t node;
    uint32_t depth; // of that node
};

struct stack {
    // The first frame is the floor, which never ends. Its node is what the stack stands on.
    struct stack_frame *floor, *top, *end;
    uint32_t thread;

    uintptr_t base;    // the stack pointer that it began at
    uintptr_t left_at; // and the one that it was left at, or STACK_RUNNING
};

#define STACK_RUNNING UINTPTR_MAX

// A running stack that stands on the node of `under`, for stack_free to free.
struct stack *stack_make(uint32_t thread, uintptr_t base, struct stack_frame under);

void stack_free(struct stack *stack);

// Whether only the floor is left.
static inline bool stack_is_empty(const struct stack *stack)
{
    return stack->top == stack->floor;
}

// Counts instructions for the function that is running.
static inline void stack_charge(const struct stack *stack, struct tree *tree, uint64_t cost)
{
    tree->nodes[stack->top->node].cost += cost;
}

// Ends the frames that have returned, now that the stack pointer is `sp`.
static inline void stack_leave(struct stack *stack, uintptr_t sp)
{
    struct stack_frame *top = stack->top;
    while (top->return_sp <= sp)
        top--;
    stack->top = top;
}

// The first instruction of `function` has been reached, by a call or a jump. A function that calls
// itself stays in its node, and the calls are counted in a child without cost.
void stack_enter(struct stack *stack, struct tree *tree, uint32_t function, uintptr_t return_sp);

// Makes the stack stand on `function`, which nothing called, and which is now running.
void stack_begin(struct stack *stack, struct tree *tree, uint32_t function, uintptr_t return_sp);

// Moves the frames from their nodes in `from` to nodes of `thread` in `tree`, counting no calls.
// The trees may be the same.
void stack_replant(struct stack *stack, struct tree *tree, uint32_t thread,
                   const struct tree *from);

#endif
