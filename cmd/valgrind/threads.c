#include "threads.h"

#include "follow.h"
#include "instrument.h"
#include "pub_tool_machine.h"
#include "pub_tool_threadstate.h"

struct thread_state {
    struct stack *stack; // NULL until it has run
    Addr sp;             // when it last ran
    bool interrupted;    // the core has since set it to run a signal handler
};

static struct {
    struct thread_state *by_tid;
    UInt count;
} threads;

// Follows what the core has done to a thread since it last ran.
static void catch_up(ThreadId tid)
{
    struct thread_state *thread = &threads.by_tid[tid];
    Addr sp = VG_(get_SP)(tid), ip = VG_(get_IP)(tid);
    if (!thread->stack)
        thread->stack =
            leap_start(&follower.stacks, ++threads.count, follow_describe_leap(sp, ip, sp));
    else if (thread->interrupted)
        thread->stack = leap_interrupt(&follower.stacks, thread->stack,
                                       follow_describe_leap(sp, ip, thread->sp));
    else if (sp != thread->sp)
        thread->stack =
            leap_follow(&follower.stacks, thread->stack, follow_describe_leap(sp, 0, thread->sp));
    thread->sp = sp;
    thread->interrupted = false;
}

static void on_start(ThreadId tid, ULong blocks_done)
{
    (void)blocks_done;
    catch_up(tid);
    follower.stack = threads.by_tid[tid].stack;
}

// The count is left at 0, since the core copies it to a new thread, and around a signal handler.
static void on_stop(ThreadId tid, ULong blocks_done)
{
    (void)blocks_done;
    stack_charge(follower.stack, &follower.stacks.tree, instrument_take_count(tid));
    threads.by_tid[tid] = (struct thread_state){follower.stack, VG_(get_SP)(tid)};
}

static void on_signal(ThreadId tid, Int signal, Bool other_stack)
{
    (void)signal, (void)other_stack;
    catch_up(tid);
    threads.by_tid[tid].interrupted = true;
}

static void on_end(ThreadId tid)
{
    if (threads.by_tid[tid].stack)
        stacks_drop(&follower.stacks, threads.by_tid[tid].stack);
    threads.by_tid[tid] = (struct thread_state){0};
}

void threads_init(void)
{
    threads.by_tid = host_alloc(VG_N_THREADS * sizeof *threads.by_tid);
    VG_(track_start_client_code)(on_start);
    VG_(track_stop_client_code)(on_stop);
    VG_(track_pre_deliver_signal)(on_signal);
    VG_(track_pre_thread_ll_exit)(on_end);
}

UInt threads_count(void)
{
    return threads.count;
}

void threads_keep_only(ThreadId tid)
{
    for (ThreadId other = 1; other < VG_N_THREADS; other++)
        if (other != tid)
            on_end(other);
    for (size_t i = 0; i < follower.stacks.count; i++)
        follower.stacks.all[i]->thread = 1;
    threads.count = 1;
}
