// More than one stack: threads, signal handlers and coroutines.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include <alloca.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <ucontext.h>

#include "scene.h"

enum { STACK_SIZE = 1 << 16, CROWD = 100 };

static char spare_stack[STACK_SIZE];
static sigjmp_buf back;
static ucontext_t home, first, second;

FRAME static void *in_worker(void *unused)
{
    SPIN(2);
    return unused;
}

static void run_thread(void *(*work)(void *))
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, NULL) != 0 || pthread_join(thread, NULL) != 0)
        abort();
}

// Valgrind gives the second thread the number of the first.
FRAME static void in_threads(void)
{
    run_thread(in_worker);
    run_thread(in_worker);
    SPIN(3);
}

static void handle(int number, void (*handler)(int), int flags)
{
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = STACK_SIZE}, NULL);
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

FRAME static void in_handler(int number)
{
    if (number == SIGUSR1)
        raise(SIGUSR2);
    SPIN(1);
}

FRAME static void in_escape(int number)
{
    SPIN(1);
    siglongjmp(back, number);
}

FRAME static void in_raise(int number)
{
    raise(number);
    SPIN(2);
}

// One on the spare stack, within one on the thread's own.
FRAME static void in_signals(void)
{
    handle(SIGUSR1, in_handler, 0);
    handle(SIGUSR2, in_handler, SA_ONSTACK);
    in_raise(SIGUSR1);
    SPIN(3);
}

FRAME static void in_siglongjmp(void)
{
    handle(SIGUSR1, in_escape, 0);
    handle(SIGUSR2, in_escape, SA_ONSTACK);
    if (!sigsetjmp(back, 1))
        in_raise(SIGUSR1);
    if (!sigsetjmp(back, 1))
        in_raise(SIGUSR2);
    SPIN(3);
}

FRAME static void in_sink(int depth, int number)
{
    char *volatile room = alloca((size_t)depth + 1);
    *room = 0;
    in_raise(number);
    STAY();
}

// Handlers that are never returned from, and then returns to wherever their frames once were.
FRAME static void in_leftovers(void)
{
    handle(SIGUSR1, in_escape, 0);
    handle(SIGUSR2, in_handler, 0);
    for (volatile int depth = 0; depth < 6400; depth += 16) {
        if (!sigsetjmp(back, 1))
            in_raise(SIGUSR1);
        in_sink(depth, SIGUSR2);
    }
}

static void prepare(ucontext_t *context, char *stack, void (*function)(void))
{
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
    context->uc_link = &home;
    makecontext(context, function, 0);
}

FRAME static void in_switch(ucontext_t *from, const ucontext_t *to)
{
    swapcontext(from, to);
    SPIN(1);
}

FRAME static void in_producer(void)
{
    SPIN(2);
    in_switch(&first, &second);
    SPIN(2);
}

FRAME static void in_consumer(void)
{
    SPIN(5);
    in_switch(&second, &home);
    SPIN(2);
}

FRAME static void in_latecomer(void)
{
    SPIN(6);
}

// One stack lies inside this frame, and is used again once its coroutine has ended.
FRAME static void in_coroutines(void)
{
    char stack[STACK_SIZE];
    prepare(&first, stack, in_producer);
    prepare(&second, spare_stack, in_consumer);
    in_switch(&home, &first);
    in_switch(&home, &first);
    in_switch(&home, &second);
    prepare(&first, stack, in_latecomer);
    in_switch(&home, &first);
    SPIN(8);
}

static ucontext_t *member;

FRAME static void in_member(void)
{
    in_switch(member, &home);
    STAY();
}

// Their stacks lie end to end.
FRAME static void in_crowd(void)
{
    static ucontext_t members[CROWD];
    static char stacks[CROWD][STACK_SIZE];
    for (int i = 0; i < 2 * CROWD; i++) {
        member = &members[i * 7 % CROWD];
        if (i < CROWD)
            prepare(member, stacks[member - members], in_member);
        swapcontext(&home, member);
    }
    SPIN(2);
}

// A coroutine is abandoned, and another begins a little higher in its memory.
FRAME static void in_squatters(void)
{
    static char memory[2 * STACK_SIZE];
    member = &first;
    for (size_t i = 0; i < 20; i++) {
        prepare(&second, memory + 1024 * i, in_consumer);
        swapcontext(&home, &second);
        prepare(&first, memory + 1024 * i + 16 * (i + 1), in_member);
        swapcontext(&home, &first);
        swapcontext(&home, &first);
    }
}

FRAME static void *in_adopter(void *unused)
{
    swapcontext(&home, &second);
    return unused;
}

// A coroutine goes on in another thread.
FRAME static void in_migration(void)
{
    prepare(&second, spare_stack, in_consumer);
    swapcontext(&home, &second);
    run_thread(in_adopter);
    STAY();
}

// Switches as coroutine libraries make them. One ends in a jump, after an instruction at which
// Valgrind may leave the block; the other in a return, after a branch.
#ifdef __x86_64__
#define SWITCH(name, ending)                                                                       \
    void name(void **from, void *to);                                                              \
    __asm__(".pushsection .text; .type " #name ", @function; " #name ":"                           \
            "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15;"                    \
            "push $0; stmxcsr (%rsp); mov %rsp, (%rdi); mov %rsi, %rsp; ldmxcsr (%rsp); pop %rax;" \
            "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp;" ending ".size " #name    \
            ", . - " #name "; .popsection")
SWITCH(switch_by_jump, "pop %rdx; jmp *%rdx;");
SWITCH(switch_by_return, "test %rsi, %rsi; jnz 1f; ud2; 1: ret;");

static void (*switch_stacks)(void **from, void *to);
static void *home_sp, *fiber_sp;

FRAME static void in_yield(void)
{
    switch_stacks(&fiber_sp, home_sp);
    SPIN(1);
}

FRAME static void in_fiber(void)
{
    for (;;) {
        SPIN(2);
        in_yield();
    }
}

FRAME static void in_successor(void)
{
    SPIN(5);
    in_yield();
    abort();
}

// Abandons whatever had the stack.
static void start_fiber(void (*function)(void))
{
    static _Alignas(16) size_t stack[STACK_SIZE / sizeof(size_t)];
    size_t *end = stack + sizeof stack / sizeof *stack;
    end[-2] = (size_t)function;
    end[-9] = 0x1f80; // the usual MXCSR
    switch_stacks(&home_sp, end - 9);
}

FRAME static void in_fibers(void)
{
    for (int way = 0; way < 2; way++) {
        switch_stacks = way ? switch_by_jump : switch_by_return;
        start_fiber(in_fiber);
        switch_stacks(&home_sp, fiber_sp);
        start_fiber(in_successor);
        SPIN(3);
    }
}
#endif

int main(int argc, char **argv)
{
    PLAY(threads);
    PLAY(signals);
    PLAY(siglongjmp);
    PLAY(leftovers);
    PLAY(coroutines);
    PLAY(squatters);
    PLAY(crowd);
    PLAY(migration);
#ifdef __x86_64__
    PLAY(fibers);
#endif
    SPIN(1);
    return 0;
}
