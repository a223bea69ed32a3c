#include "leap.h"

// How far from a known place a landing may be, for arguments and small uses of alloca. It must be
// less than any stack's size.
enum { NEAR = 4096 };

#define FAR UINTPTR_MAX

// The index of the first stack whose base is not below `base`.
static size_t first_from(const struct stacks *stacks, uintptr_t base)
{
    size_t low = 0, high = stacks->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (stacks->all[middle]->base < base)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void stacks_drop(struct stacks *stacks, struct stack *stack)
{
    size_t at = first_from(stacks, stack->base);
    while (stacks->all[at] != stack)
        at++;
    for (stacks->count--; at < stacks->count; at++)
        stacks->all[at] = stacks->all[at + 1];
    stack_free(stack);
}

// A suspended stack with the same base has ended, and gives up its place.
static struct stack *add_stack(struct stacks *stacks, uint32_t thread, uintptr_t base,
                               struct stack_frame under)
{
    size_t at = first_from(stacks, base);
    if (at < stacks->count && stacks->all[at]->base == base &&
        stacks->all[at]->left_at != STACK_RUNNING) {
        stack_free(stacks->all[at]);
    } else {
        if (stacks->count == stacks->capacity) {
            stacks->capacity = 2 * stacks->capacity + 16;
            stacks->all = host_resize(stacks->all, stacks->capacity * sizeof(struct stack *));
        }
        for (size_t later = stacks->count++; later > at; later--)
            stacks->all[later] = stacks->all[later - 1];
    }
    return stacks->all[at] = stack_make(thread, base, under);
}

// A stack without frames has nothing to come back to.
static void suspend(struct stacks *stacks, struct stack *stack, uintptr_t sp)
{
    if (stack_is_empty(stack))
        stacks_drop(stacks, stack);
    else
        stack->left_at = sp;
}

// Whether a stack whose pointer is `sp` has a place from `low` to `high`.
static bool has_place_in(const struct stack *stack, uintptr_t sp, uintptr_t low, uintptr_t high)
{
    for (const struct stack_frame *frame = stack->top; sp < low; frame--)
        sp = frame->return_sp;
    return sp <= high;
}

// Ends the suspended frames whose memory the running stack has taken. Two stacks that are both
// alive lie apart, or one within a frame of the other, so their places never mingle.
static void end_overwritten(struct stacks *stacks, const struct stack *running, uintptr_t sp)
{
    for (size_t at = first_from(stacks, sp); at < stacks->count;) {
        struct stack *other = stacks->all[at];
        size_t count = stacks->count;
        if (other->base > running->base && other->left_at > running->base)
            break;
        if (other->left_at != STACK_RUNNING &&
            has_place_in(running, sp, other->left_at, other->base) &&
            has_place_in(other, other->left_at, sp, running->base)) {
            stack_leave(other, running->base);
            suspend(stacks, other, running->base + 1);
        }
        at += stacks->count == count;
    }
}

static struct stack *continue_elsewhere(struct stacks *stacks, struct stack *stack,
                                        struct leap leap)
{
    uint32_t thread = stack->thread;
    struct stack_frame under = *stack->top;
    suspend(stacks, stack, leap.from);
    return add_stack(stacks, thread, leap.to, under);
}

// How far above a place that the stack has been at a leap lands: NEAR at most, or else FAR. `sp` is
// the lowest such place, and not above the landing.
static uintptr_t distance(const struct tree *tree, const struct stack *stack, uintptr_t sp,
                          struct leap leap)
{
    const struct stack_frame *frame = stack->top;
    for (; frame->return_sp <= leap.to; frame--)
        sp = frame->return_sp;
    if (leap.to - sp <= NEAR)
        return leap.to - sp;
    // A function may free a large alloca, or be come back to from before it made one.
    bool own_frame = leap.function
                         ? leap.amid_unnamed || tree->nodes[frame->node].function == leap.function
                         : frame == stack->top;
    return own_frame && frame != stack->floor ? NEAR : FAR;
}

static uintptr_t distance_on_running(const struct tree *tree, const struct stack *stack,
                                     struct leap leap)
{
    if (leap.to < leap.from)
        return leap.from - leap.to <= NEAR ? 0 : FAR;
    if (leap.to < stack->top->return_sp && !stack_is_empty(stack))
        return 0;
    return distance(tree, stack, leap.from, leap);
}

// The suspended stack that the leap lands nearest to, if that is nearer than `least`.
static struct stack *nearest_suspended(const struct stacks *stacks, struct leap leap,
                                       uintptr_t least)
{
    struct stack *nearest = NULL;
    // To land at a function's start, or at a stack's base, is to use its memory anew.
    size_t at = leap.at_start ? stacks->count : first_from(stacks, leap.to + 1);
    for (; at < stacks->count && least > 0; at++) {
        struct stack *stack = stacks->all[at];
        if (stack->left_at > leap.to)
            continue;
        uintptr_t apart = distance(&stacks->tree, stack, stack->left_at, leap);
        if (apart < least) {
            least = apart;
            nearest = stack;
        }
    }
    return nearest;
}

struct stack *leap_start(struct stacks *stacks, uint32_t thread, struct leap leap)
{
    struct stack *stack = add_stack(stacks, thread, leap.to, (struct stack_frame){0});
    stack_begin(stack, &stacks->tree, leap.function, leap.return_sp);
    return stack;
}

struct stack *leap_follow(struct stacks *stacks, struct stack *stack, struct leap leap)
{
    uint32_t thread = stack->thread;
    uintptr_t apart = distance_on_running(&stacks->tree, stack, leap);
    if (apart)
        end_overwritten(stacks, stack, leap.from);
    struct stack *resumed = apart ? nearest_suspended(stacks, leap, apart) : NULL;
    if (resumed) {
        suspend(stacks, stack, leap.from);
        stack = resumed;
        stack->left_at = STACK_RUNNING;
        if (stack->thread != thread)
            stack_replant(stack, &stacks->tree, thread, &stacks->tree);
    } else if (apart == FAR && leap.function) {
        suspend(stacks, stack, leap.from);
        return leap_start(stacks, thread, leap);
    } else if (apart == FAR) {
        return continue_elsewhere(stacks, stack, leap);
    }
    stack_leave(stack, leap.to);
    return stack;
}

struct stack *leap_return(struct stacks *stacks, struct stack *stack, struct leap leap)
{
    if (leap.to >= stack->base && (stack_is_empty(stack) || leap.to < stack->floor[1].return_sp)) {
        uint32_t thread = stack->thread;
        stacks_drop(stacks, stack);
        return leap_start(stacks, thread, leap);
    }
    stack_leave(stack, leap.to);
    return stack;
}

struct stack *leap_interrupt(struct stacks *stacks, struct stack *stack, struct leap leap)
{
    // A second signal may come before the handler's first instruction, and must be able to return
    // there, which at the base it could not.
    leap.to = leap.return_sp;
    end_overwritten(stacks, stack, leap.from);
    stack = continue_elsewhere(stacks, stack, leap);
    stack_enter(stack, &stacks->tree, leap.function, leap.return_sp);
    return stack;
}

void stacks_restart(struct stacks *stacks)
{
    struct tree old = stacks->tree;
    stacks->tree = tree_make(old.most);
    for (size_t i = 0; i < stacks->count; i++)
        stack_replant(stacks->all[i], &stacks->tree, stacks->all[i]->thread, &old);
    tree_free(&old);
}
