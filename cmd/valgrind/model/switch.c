#include "switch.h"

// How far from a known place a landing may be, for arguments and small uses of alloca. It must be
// well under any stack's size, and a goroutine's may have 2 KB.
enum { NEAR = 1024 };

// A function that comes back to its stack may push this much, and make a call, before it reports.
enum { PUSHED = 64 };

#define FAR UINTPTR_MAX

static uint32_t running_function(const struct stacks *stacks, const struct stack *stack)
{
    return stacks->tree.nodes[stack->top->node].function;
}

// How far above a place that the stack has been at the program lands: NEAR at most, or else FAR.
// `sp` is the lowest such place, and not above the landing.
static uintptr_t distance(const struct tree *tree, const struct stack *stack, uintptr_t sp,
                          struct stack_switch change)
{
    const struct stack_frame *frame = stack_frame_at(stack, change.to);
    if (frame != stack->top)
        sp = frame[1].return_sp;
    if (change.to - sp <= NEAR)
        return change.to - sp;
    // A function may free a large alloca, or be come back to from before it made one.
    bool own_frame = change.function ? change.amid_unnamed ||
                                           tree->nodes[frame->node].function == change.function
                                     : frame == stack->top;
    return own_frame && frame != stack->floor ? NEAR : FAR;
}

static uintptr_t distance_on_running(const struct tree *tree, const struct stack *stack,
                                     struct stack_switch change)
{
    // Without a jump, this may be a call of Go's scheduler, whose stack can lie just below.
    if (change.to < change.from)
        return change.function && change.from - change.to <= NEAR ? NEAR : FAR;
    if (change.to < stack->top->return_sp && !stack_is_empty(stack))
        return 0;
    return distance(tree, stack, change.from, change);
}

// Without a jump the running function goes on, so it can only come back to a frame of its own.
static bool may_resume(const struct stacks *stacks, const struct stack *stack,
                       struct stack_switch change, uint32_t running)
{
    // To land at a stack's base is to use its memory anew.
    if (change.to >= stack->base)
        return false;
    return change.function ||
           stacks->tree.nodes[stack_frame_at(stack, change.to)->node].function == running;
}

// The suspended stack whose top frame makes a tail call, if a function begins that will return to
// `return_sp`; or NULL. So OCaml enters an effect's handler, and Boost a function on top of a
// fiber. A coroutine's first function also has a return address, but no caller.
static struct stack *find_tail_caller(const struct stacks *stacks, uintptr_t return_sp)
{
    struct stack *stack = stacks_find_in_place(stacks, return_sp, host_return_address(return_sp));
    if (!stack)
        return NULL;
    const struct stack_frame *first = stack->floor + 1;
    return first->return_sp == return_sp && first->node == stack->floor->node ? NULL : stack;
}

static uint64_t start_key(uintptr_t return_address, struct stack_switch change)
{
    return map_mix(map_mix(0, return_address), change.target) | 1;
}

// Without symbols, a coroutine that begins in the memory of a moved stack looks like a longjmp into
// that. But coroutines begin with the same return address, and often at the same function.
static void note_start(struct stacks *stacks, struct stack_switch change)
{
    uintptr_t address = change.may_be_start ? host_return_address(change.return_sp) : 0;
    if (!address)
        return;
    map_set(&stacks->starts, address, true);
    map_set(&stacks->starts, start_key(address, change), true);
}

// `exact` says that it lands just where the other stack made a call, which takes more to outweigh.
static bool looks_like_start(const struct stacks *stacks, struct stack_switch change, bool exact)
{
    uintptr_t address = change.may_be_start ? host_return_address(change.return_sp) : 0;
    return address && map_get(&stacks->starts, exact ? start_key(address, change) : address);
}

// The suspended stack that the program has gone to from `running`, or NULL. One that it only lands
// near must be nearer than `least`.
static struct stack *find_suspended(struct stacks *stacks, const struct stack *running,
                                    struct stack_switch change, uintptr_t least)
{
    if (change.at_start)
        return find_tail_caller(stacks, change.return_sp);
    struct stack *best = stacks_find_returning(stacks, change.to, change.target);
    if (best)
        return best;
    uintptr_t high = change.to + (change.function ? 0 : PUSHED);
    for (struct stack *stack = stacks_first_in(stacks, change.to, high); stack && least > 0;
         stack = stacks_next_in(stack, change.to, high)) {
        if (!may_resume(stacks, stack, change, running_function(stacks, running)))
            continue;
        uintptr_t sp = stack->memory.low;
        uintptr_t apart =
            sp > change.to ? sp - change.to : distance(&stacks->tree, stack, sp, change);
        if (apart < least) {
            least = apart;
            best = stack;
        }
    }
    return best && !looks_like_start(stacks, change, least == 0) ? best : NULL;
}

static struct stack *resume(struct stacks *stacks, struct stack *left, struct stack *stack,
                            struct stack_switch change)
{
    stacks_resume(stacks, stack, left->thread);
    stacks_suspend(stacks, left, change.from);
    stack_leave(stack, change.to);
    return stack;
}

struct stack *switch_start(struct stacks *stacks, uint32_t thread, struct stack_switch change)
{
    if (change.from)
        note_start(stacks, change);
    struct stack *stack = stacks_add(stacks, thread, change.to, (struct stack_frame){0});
    stack_begin(stack, &stacks->tree, change.function, change.return_sp);
    return stack;
}

struct stack *switch_follow(struct stacks *stacks, struct stack *stack, struct stack_switch change)
{
    uintptr_t apart = distance_on_running(&stacks->tree, stack, change);
    if (apart) {
        stacks_end_overwritten(stacks, stack, change.from);
        struct stack *suspended = find_suspended(stacks, stack, change, apart);
        if (suspended)
            return resume(stacks, stack, suspended, change);
    }
    if (apart != FAR) {
        stack_leave(stack, change.to);
        return stack;
    }
    uint32_t thread = stack->thread;
    struct stack_frame under = *stack->top;
    stacks_suspend(stacks, stack, change.from);
    return change.function ? switch_start(stacks, thread, change)
                           : stacks_add(stacks, thread, change.to, under);
}

struct stack *switch_return(struct stacks *stacks, struct stack *stack, struct stack_switch change)
{
    // A return from no frame is the end of a switch that had a branch after it loaded the pointer.
    bool starts = change.to >= stack->base &&
                  (stack_is_empty(stack) || change.to < stack->floor[1].return_sp);
    stack_leave(stack, change.to);
    struct stack *suspended =
        stack_is_empty(stack) ? find_suspended(stacks, stack, change, FAR) : NULL;
    if (suspended)
        return resume(stacks, stack, suspended, change);
    if (!starts)
        return stack;
    uint32_t thread = stack->thread;
    stacks_drop(stacks, stack);
    return switch_start(stacks, thread, change);
}

struct stack *switch_jump(struct stacks *stacks, struct stack *stack, struct stack_switch change)
{
    // Most such jumps are those of switch statements, so the evidence must be better than that.
    change.amid_unnamed = false;
    struct stack *suspended = change.function == running_function(stacks, stack)
                                  ? NULL
                                  : find_suspended(stacks, stack, change, FAR);
    return suspended ? resume(stacks, stack, suspended, change) : stack;
}

struct stack *switch_enter(struct stacks *stacks, struct stack *stack, uintptr_t sp,
                           uintptr_t return_sp)
{
    struct stack *caller = find_tail_caller(stacks, return_sp);
    return caller ? resume(stacks, stack, caller, (struct stack_switch){sp, sp}) : stack;
}

struct stack *switch_to_handler(struct stacks *stacks, struct stack *stack,
                                struct stack_switch change)
{
    stacks_end_overwritten(stacks, stack, change.from);
    // A longjmp out of a second handler may land before this one's first instruction, which at the
    // base it could not.
    struct stack *handler = stacks_add(stacks, stack->thread, change.return_sp, *stack->top);
    stacks_interrupt(stacks, stack, change.from);
    stack_enter(handler, &stacks->tree, change.function, change.return_sp);
    return handler;
}

// The interrupted stack that was left at `sp`, or else nearest above it, or NULL.
static struct stack *find_interrupted(const struct stacks *stacks, uintptr_t sp)
{
    struct stack *stack = stacks_first_in(stacks, sp, sp + NEAR);
    while (stack && (stack->state != STACK_INTERRUPTED || stack->memory.low < sp))
        stack = stacks_next_in(stack, sp, sp + NEAR);
    return stack;
}

struct stack *switch_from_handler(struct stacks *stacks, struct stack *stack,
                                  struct stack_switch change)
{
    stack->top = stack->floor;
    struct stack *interrupted = find_interrupted(stacks, change.to);
    if (!interrupted)
        return switch_follow(stacks, stack, change);
    bool pushed = change.to < interrupted->memory.low;
    stack = resume(stacks, stack, interrupted, change);
    // A function that has a symbol reports its own start.
    if (pushed && !change.at_start && change.function != running_function(stacks, stack))
        stack_enter(stack, &stacks->tree, change.function, change.return_sp);
    return stack;
}
