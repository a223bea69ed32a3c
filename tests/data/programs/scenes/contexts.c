// Programs that change a saved context, as Go's runtime does: a signal handler that pushes a call,
// and a stack that is moved. For amd64 only.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include <setjmp.h>
#include <signal.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "scene.h"

enum { STACK_SIZE = 1 << 16, RED_ZONE = 128, RESTORER_FLAG = 0x04000000 };

#define ASSEMBLY(name, body)                                                                       \
    __asm__(".pushsection .text; .type " #name ", @function; " #name ":" body "; .size " #name     \
            ", . - " #name "; .popsection")

// The C library's has no size, and so no name under Valgrind.
void in_restorer(void);
ASSEMBLY(in_restorer, "mov $15, %eax; syscall; ud2");

FRAME __attribute__((used)) static void in_preempted(void)
{
    SPIN(1);
}

// It interrupts a system call's wrapper, which needs only the result kept.
void in_pushed(void);
ASSEMBLY(in_pushed, "push %rax; push %rbp; mov %rsp, %rbp; and $-16, %rsp; call in_preempted;"
                    "leave; pop %rax; ret $128");

static void handle(int number, void (*handler)(int, siginfo_t *, void *), void *stack)
{
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = STACK_SIZE}, NULL);
    size_t action[] = {(size_t)handler, SA_SIGINFO | SA_ONSTACK | RESTORER_FLAG,
                       (size_t)in_restorer, 0};
    syscall(SYS_rt_sigaction, number, action, NULL, sizeof(size_t));
}

FRAME static void in_pusher(int number, siginfo_t *about, void *context)
{
    (void)number, (void)about;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    registers[REG_RSP] -= RED_ZONE + 8;
    *(greg_t *)registers[REG_RSP] = registers[REG_RIP]; // NOLINT(performance-no-int-to-ptr)
    registers[REG_RIP] = (greg_t)in_pushed;
    SPIN(1);
}

FRAME static void in_victim(void)
{
    kill(getpid(), SIGUSR1);
    SPIN(2);
}

// The handler's stack lies below the thread's, and then above the frames that it interrupts.
FRAME static void in_preemption(void)
{
    static char below[STACK_SIZE];
    char above[STACK_SIZE];
    for (int i = 0; i < 4; i++) {
        handle(SIGUSR1, in_pusher, i % 2 ? above : below);
        in_victim();
    }
    SPIN(3);
}

static sigjmp_buf back;

FRAME static void in_rescuer(int number, siginfo_t *about, void *context)
{
    (void)about, (void)context;
    SPIN(1);
    siglongjmp(back, number);
}

FRAME static void in_faulty(void)
{
    volatile int *volatile nowhere = NULL;
    SPIN(2);
    *nowhere = 1; // NOLINT(clang-analyzer-core.NullDereference): the fault is the scene
}

FRAME static void in_fault(void)
{
    char above[STACK_SIZE];
    handle(SIGSEGV, in_rescuer, above);
    if (!sigsetjmp(back, 1))
        in_faulty();
    SPIN(3);
}

// Neither keeps a pointer into its stack, so that a copy of one works anywhere.
void switch_stacks(char **from, char *to);
ASSEMBLY(switch_stacks, "mov %rsp, (%rdi); mov %rsi, %rsp; ret");
#define CALLS(name, first, second)                                                                 \
    void name(void);                                                                               \
    ASSEMBLY(name, "push %rax; " first "; " second "; pop %rax; ret")

__attribute__((used)) static char *home_sp, *fiber_sp;

#define YIELD "lea fiber_sp(%rip), %rdi; mov home_sp(%rip), %rsi; call switch_stacks"
CALLS(in_wait, YIELD, "call in_preempted");
CALLS(in_buyer, "call in_wait; call in_preempted", YIELD);
CALLS(in_seller, "call in_wait; call in_wait", YIELD);

// Goes on with a fiber, and returns where that stops.
static char *run(char *sp)
{
    switch_stacks(&home_sp, sp);
    return fiber_sp;
}

static _Alignas(16) char memory[4][STACK_SIZE];

static char *start(void (*function)(void), int place)
{
    char *sp = memory[place] + STACK_SIZE - 16;
    memcpy(sp, &function, sizeof function);
    return run(sp);
}

static char *move(const char *sp, int from, int to)
{
    memcpy(memory[to], memory[from], STACK_SIZE);
    return memory[to] + (sp - memory[from]);
}

// Each fiber takes the memory that the other has left, and stops at the same address in it.
FRAME static void in_moves(void)
{
    char *buyer = move(start(in_buyer, 1), 1, 3);
    char *seller = move(start(in_seller, 1), 1, 0);
    run(move(buyer, 3, 1));
    run(move(run(seller), 0, 2));
    SPIN(3);
}

// Each makes a tail call on the other stack, as if from the function that had left it: at once, or
// after a branch.
void jump_on_top(char **from, char *to, void (*function)(void));
void branch_on_top(char **from, char *to, void (*function)(void));
ASSEMBLY(jump_on_top, "mov %rsp, (%rdi); mov %rsi, %rsp; jmp *%rdx");
ASSEMBLY(branch_on_top, "mov %rsp, (%rdi); mov %rsi, %rsp; test %rsi, %rsi; jnz in_preempted; ud2");

FRAME static void in_ontop(void)
{
    jump_on_top(&home_sp, start(in_buyer, 0), in_preempted);
    branch_on_top(&home_sp, start(in_seller, 1), in_preempted);
    SPIN(3);
}

int main(int argc, char **argv)
{
    PLAY(preemption);
    PLAY(fault);
    PLAY(moves);
    PLAY(ontop);
    SPIN(1);
    return 0;
}
