// All the shadow stacks of a process, and the ways to find one that is suspended.
//
// A suspended stack is looked for first where it was left. But a runtime may have copied it
// elsewhere, as Go's does to grow and shrink a goroutine's, and nothing says so. Its return
// addresses survive that, so it can also be found by those.
//
// Nor does anything say when a stack is left for good, as a coroutine's is at its end, or a signal
// handler's by longjmp. So when another stack takes its memory, it has either ended or been moved.
// It is then *displaced*: it has no address, and is kept in case its return addresses turn up. Of
// displaced stacks that are alike only one is kept, so a million ended goroutines take no room.
#ifndef VALGRIND_STACKS_H
#define VALGRIND_STACKS_H

#include "heap.h"
#include "stack.h"

// Its maker sets the tree, and zeroes the rest.
struct stacks {
    struct tree tree;
    struct heap heap; // whose sites, like the frames, are nodes of the tree
    struct stack **all;
    size_t count, capacity;

    struct intervals suspended; // by the memory that they were left in
    struct map list_ids;        // by the return address of the top frame, an index of `lists`
    struct stack **lists;       // each the latest suspended stack that returns there
    size_t list_capacity;
    struct map displaced; // by stack_hash
    struct map starts;    // of coroutines, for switch.c
};

// A new running stack, which begins at `base` and stands on the node of `under`. `stacks` owns it.
struct stack *stacks_add(struct stacks *stacks, uint32_t thread, uintptr_t base,
                         struct stack_frame under);

// Frees a running stack, as when its thread has ended.
void stacks_drop(struct stacks *stacks, struct stack *stack);

// The program has left a running stack, at `sp`. One without frames has nothing to come back to,
// and is freed.
void stacks_suspend(struct stacks *stacks, struct stack *stack, uintptr_t sp);

// The same for a stack that a signal has interrupted, which is kept even without frames.
void stacks_interrupt(struct stacks *stacks, struct stack *stack, uintptr_t sp);

// Makes a suspended stack the running one of `thread`.
void stacks_resume(struct stacks *stacks, struct stack *stack, uint32_t thread);

// Ends the suspended frames whose memory a running stack has taken, down to `sp`.
void stacks_end_overwritten(struct stacks *stacks, const struct stack *running, uintptr_t sp);

// The first suspended stack whose memory overlaps `low` to `high`, or NULL.
struct stack *stacks_first_in(const struct stacks *stacks, uintptr_t low, uintptr_t high);

// The next such after `stack`, or NULL.
struct stack *stacks_next_in(const struct stack *stack, uintptr_t low, uintptr_t high);

// The suspended stack whose top frame returns to `address` with the stack pointer at `sp`, and
// whose other return addresses are still above that; or NULL.
struct stack *stacks_find_in_place(const struct stacks *stacks, uintptr_t sp, uintptr_t address);

// The same, or else one that was left elsewhere and has been copied here. Its frames are then
// moved.
struct stack *stacks_find_returning(struct stacks *stacks, uintptr_t sp, uintptr_t address);

// Discards the costs: the tree is replaced with one that has only the nodes of the stacks, and of
// blocks that earlier runs may leak.
void stacks_restart(struct stacks *stacks);

// The same when this process has saved the tree, so that the calls under way are counted already.
void stacks_continue(struct stacks *stacks);

// Replaces the tree with one that lacks the nodes that neither have a cost nor are on a stack.
void stacks_prune(struct stacks *stacks);

// Frees the stacks, the heap and the tree.
void stacks_free(struct stacks *stacks);

#endif
