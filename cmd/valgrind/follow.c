#include "follow.h"

#include "code.h"
#include "machine.h"

struct follower follower;

static inline void charge(uintptr_t cost)
{
    stack_charge(follower.stack, &follower.stacks.tree, cost);
}

static inline void enter(uint32_t function, uintptr_t sp)
{
    stack_enter(follower.stack, &follower.stacks.tree, function, sp + MACHINE_CALL_BYTES);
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
    arrive(sp, target);
}

struct leap follow_describe_leap(uintptr_t sp, uintptr_t target, uintptr_t old_sp)
{
    struct code code = target ? code_at(target) : (struct code){0};
    return (struct leap){.from = old_sp,
                         .to = sp,
                         .function = code.function,
                         .at_start = code.kind == CODE_START,
                         .return_sp = sp + MACHINE_CALL_BYTES,
                         .amid_unnamed = code.kind == CODE_UNNAMED && !MACHINE_MAY_BEGIN_AT(sp)};
}

void follow_return(uintptr_t cost, uintptr_t sp, uintptr_t target)
{
    charge(cost);
    if (sp == follower.stack->top->return_sp)
        stack_leave(follower.stack, sp);
    else
        follower.stack =
            leap_return(&follower.stacks, follower.stack, follow_describe_leap(sp, target, sp));
}

void follow_leap(uintptr_t cost, uintptr_t sp, uintptr_t target, uintptr_t old_sp)
{
    charge(cost);
    // Most are the returns of functions that keep a frame pointer.
    if (sp == follower.stack->top->return_sp) {
        stack_leave(follower.stack, sp);
        return;
    }
    follower.stack =
        leap_follow(&follower.stacks, follower.stack, follow_describe_leap(sp, target, old_sp));
    if (target)
        arrive(sp, target);
}
