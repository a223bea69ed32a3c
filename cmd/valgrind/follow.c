#include "follow.h"

#include "code.h"
#include "machine.h"

struct follower follower;

// For prune_at, two counts that no tree reaches.
#define NOT_YET UINT32_MAX
#define NEVER_AGAIN (UINT32_MAX - 1)

void follow_init(uint32_t most_nodes)
{
    follower = (struct follower){{tree_make(most_nodes)}, .prune_at = NOT_YET};
}

void follow_stack(struct stack *stack)
{
    follower.stack = stack;
    follower.jump_mask = stack_is_empty(stack) ? UINTPTR_MAX : 0;
}

// Nodes that are made during a pause must not fill the tree, so it is pruned when it is nearly
// full.
void follow_count(bool counting)
{
    struct tree *tree = &follower.stacks.tree;
    if (!counting && follower.prune_at == NOT_YET)
        follower.prune_at = tree->most - tree->most / 8;
    tree->counting = counting;
}

// Once pruning gains little, the tree is left to fill.
static void prune(void)
{
    stacks_prune(&follower.stacks);
    if (follower.stacks.tree.count > follower.prune_at - follower.prune_at / 4)
        follower.prune_at = NEVER_AGAIN;
}

static inline void charge(uintptr_t cost)
{
    stack_charge(follower.stack, &follower.stacks.tree, cost);
}

static inline void enter(uint32_t function, uintptr_t sp)
{
    if (follower.stacks.tree.count >= follower.prune_at)
        prune();
    uintptr_t return_sp = sp + MACHINE_CALL_BYTES;
    if (stack_is_empty(follower.stack) && return_sp > follower.stack->base)
        follow_stack(switch_enter(&follower.stacks, follower.stack, sp, return_sp));
    stack_enter(follower.stack, &follower.stacks.tree, function, return_sp);
}

// Code without a symbol does not report its own start. A jump there from a function of another
// object can only be a tail call, or the end of the dynamic linker's search for the callee.
static void arrive(uintptr_t sp, uintptr_t target)
{
    struct code code = code_at(target);
    const struct profile_function *functions = code_functions();
    uint32_t running = follower.stacks.tree.nodes[follower.stack->top->node].function;
    if (code.kind == CODE_UNNAMED && functions[code.function].object != functions[running].object)
        enter(code.function, sp);
}

void follow_entry(uintptr_t cost, uintptr_t sp, uintptr_t function)
{
    charge(cost);
    enter((uint32_t)function, sp);
}

void follow_path(uintptr_t path, uintptr_t length, uintptr_t position)
{
    stack_charge_path(follower.stack, &follower.stacks.tree, (uint32_t)path, length,
                      (uint32_t)position);
}

void follow_call(uintptr_t cost, uintptr_t sp, uintptr_t target)
{
    charge(cost);
    struct code code = code_at(target);
    if (code.kind == CODE_UNNAMED || code.kind == CODE_INSIDE)
        enter(code.function, sp);
}

void follow_jump(uintptr_t cost, uintptr_t sp, uintptr_t target)
{
    charge(cost);
    if (stack_is_empty(follower.stack))
        follow_stack(
            switch_jump(&follower.stacks, follower.stack, follow_describe_switch(sp, target, sp)));
    arrive(sp, target);
}

struct stack_switch follow_describe_switch(uintptr_t sp, uintptr_t target, uintptr_t old_sp)
{
    struct code code = target ? code_at(target) : (struct code){0};
    return (struct stack_switch){
        .from = old_sp,
        .to = sp,
        .function = code.function,
        .at_start = code.kind == CODE_START,
        .return_sp = sp + MACHINE_CALL_BYTES,
        .amid_unnamed = code.kind == CODE_UNNAMED && !MACHINE_MAY_BEGIN_AT(sp),
        .may_be_start = code.kind == CODE_UNNAMED && MACHINE_MAY_BEGIN_AT(sp),
        .target = target};
}

void follow_return(uintptr_t cost, uintptr_t sp, uintptr_t target)
{
    charge(cost);
    if (sp == follower.stack->top->return_sp)
        stack_leave(follower.stack, sp);
    else
        follow_stack(switch_return(&follower.stacks, follower.stack,
                                   follow_describe_switch(sp, target, sp)));
}

void follow_switch(uintptr_t cost, uintptr_t sp, uintptr_t target, uintptr_t old_sp)
{
    charge(cost);
    // Most are the returns of functions that keep a frame pointer.
    if (sp == follower.stack->top->return_sp) {
        stack_leave(follower.stack, sp);
        return;
    }
    follow_stack(switch_follow(&follower.stacks, follower.stack,
                               follow_describe_switch(sp, target, old_sp)));
    if (target)
        arrive(sp, target);
}
