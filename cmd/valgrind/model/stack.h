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

#include "blocks.h"
#include "intervals.h"
#include "tree.h"

struct stack_frame {
    uintptr_t return_sp;
    uint32_t node;
    uint32_t depth;           // of that node
    uint32_t position;        // that the function is at, as the tree knows it; or 0
    bool is_allocator;        // and has a place in `allocator_calls`
    uintptr_t return_address; // 0 until stack_read_returns
};

// A call of an allocator that is under way.
struct allocator_call {
    const struct allocator *allocator;
    uintptr_t arguments[4];
    uintptr_t return_address; // 0 if it has no result
    size_t frame;             // its index
    struct block inner;       // the last that it has got from another allocator
};

// Those of a stack, the outermost first; any that are nested deeper are left out. They are kept by
// allocation.c.
struct allocator_calls {
    struct allocator_call at[4];
    size_t count;
    uintptr_t awaited; // the return address of the last
};

enum stack_state { STACK_RUNNING, STACK_SUSPENDED, STACK_INTERRUPTED, STACK_DISPLACED };

struct stack {
    // The first frame is the floor, which never ends. Its node is what the stack stands on.
    struct stack_frame *floor, *top, *end;
    uint32_t thread;
    uintptr_t base; // the stack pointer that it began at
    struct allocator_calls allocator_calls;

    // The rest is kept by stacks.c.
    enum stack_state state;
    size_t index;
    struct interval memory; // from the stack pointer that it was left at
    uint32_t list;          // of those that return to the same address, or 0
    struct stack *earlier, *later;
    bool shared; // moved stacks that are like it get a copy
};

// A running stack that stands on the node of `under`, for stack_free to free.
struct stack *stack_make(uint32_t thread, uintptr_t base, struct stack_frame under);

// The same with the frames of `stack`.
struct stack *stack_copy(const struct stack *stack);

void stack_free(struct stack *stack);

// Whether only the floor is left.
static inline bool stack_is_empty(const struct stack *stack)
{
    return stack->top == stack->floor;
}

// The node of the frame's position, or else that of its function. Its callees stand on it.
static inline uint32_t stack_position_node(const struct stack_frame *frame, struct tree *tree)
{
    return frame->position ? tree_charge(tree, frame->node, frame->position, 0) : frame->node;
}

// Counts instructions that have no line for the function that is running. Those of a stub so go to
// the line of the call, as in Callgrind.
static inline void stack_charge(const struct stack *stack, struct tree *tree, uint64_t cost)
{
    cost *= tree->counting;
    if (!stack->top->position)
        tree->nodes[stack->top->node].cost += cost;
    else if (cost)
        tree_charge(tree, stack->top->node, stack->top->position, cost);
}

// The running function has been through a path of `length` instructions, to `position`.
static inline void stack_charge_path(struct stack *stack, struct tree *tree, uint32_t path,
                                     uint64_t length, uint32_t position)
{
    stack->top->position = position;
    if (tree->counting)
        tree_charge(tree, stack->top->node, path, length);
}

// Ends the frames that have returned, now that the stack pointer is `sp`.
static inline void stack_leave(struct stack *stack, uintptr_t sp)
{
    struct stack_frame *top = stack->top;
    while (top->return_sp <= sp)
        top--;
    stack->top = top;
}

// The frame that stack_leave would leave on top.
const struct stack_frame *stack_frame_at(const struct stack *stack, uintptr_t sp);

// The first instruction of `function` has been reached, by a call or a jump. A function that calls
// itself stays in its node, and the calls are counted in a child without cost. With lines it does
// so from the second call at one position, so that the position has the cost of the recursion.
void stack_enter(struct stack *stack, struct tree *tree, uint32_t function, uintptr_t return_sp);

// Makes the stack stand on `function`, which nothing called, and which is now running.
void stack_begin(struct stack *stack, struct tree *tree, uint32_t function, uintptr_t return_sp);

// Moves the frames from their nodes in `from` to nodes of `thread` in `tree`, counting no calls.
// The trees may be the same.
void stack_rebuild_nodes(struct stack *stack, struct tree *tree, uint32_t thread,
                         const struct tree *from);

// Notes in the nodes of the frames that their calls have been counted elsewhere.
void stack_mark_continued(const struct stack *stack, struct tree *tree);

// Gives the frames their return addresses, from the program's memory. That waits until a stack is
// left, so that calls need not read it.
void stack_read_returns(struct stack *stack);

// Whether those of the frames under the top are still there. Of a deep stack only the two ends are
// looked at, so that a switch takes a bounded time.
bool stack_is_in_place(const struct stack *stack);

// Whether they are all where they would be if the top frame returned to `sp`.
bool stack_matches_at(const struct stack *stack, uintptr_t sp);

// Moves the frames and the base so that it does.
void stack_move(struct stack *stack, uintptr_t sp);

// Of what the stack stands on, its functions, return addresses and sizes of frames. It is not 0.
uint64_t stack_hash(const struct stack *stack, const struct tree *tree);

#endif
