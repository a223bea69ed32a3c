#include "threads.h"

#include "follow.h"
#include "instrument.h"
#include "pub_tool_machine.h"
#include "pub_tool_threadstate.h"
#include "region.h"

struct thread_state {
    struct stack *stack; // NULL until it has run
    Addr sp;             // when it last ran
    bool interrupted;    // the core has since set it to run a signal handler
    bool running;        // its stack is the follower's
};

static struct {
    struct thread_state *by_tid;
    UInt places, places_used; // for threads, in the core's table
    void (*on_limit)(UInt most);
} threads;

// The switch to where the core has put a thread, which is then taken to be there.
static struct stack_switch take_switch(ThreadId tid)
{
    Addr old_sp = threads.by_tid[tid].sp;
    threads.by_tid[tid].sp = VG_(get_SP)(tid);
    return follow_describe_switch(VG_(get_SP)(tid), VG_(get_IP)(tid), old_sp);
}

// Follows what the core has done to a thread since it last ran.
static void catch_up(ThreadId tid)
{
    struct thread_state *thread = &threads.by_tid[tid];
    follow_count(region_is_counting(tid));
    if (!thread->stack)
        thread->stack = switch_start(&follower.stacks, ++follower.thread_count, take_switch(tid));
    else if (thread->interrupted)
        thread->stack = switch_to_handler(&follower.stacks, thread->stack, take_switch(tid));
    thread->interrupted = false;
}

static void on_start(ThreadId tid, ULong blocks_done)
{
    (void)blocks_done;
    catch_up(tid);
    follow_stack(threads.by_tid[tid].stack);
    threads.by_tid[tid].running = true;
}

// The count is left at 0, since the core copies it to a new thread, and around a signal handler.
static void on_stop(ThreadId tid, ULong blocks_done)
{
    (void)blocks_done;
    if (!threads.by_tid[tid].running)
        return;
    stack_charge(follower.stack, &follower.stacks.tree, instrument_take_count(tid));
    threads.by_tid[tid] = (struct thread_state){follower.stack, VG_(get_SP)(tid)};
}

// The core delivers a fault at once, before it says that the thread has stopped.
static void on_signal(ThreadId tid, Int signal, Bool other_stack)
{
    (void)signal, (void)other_stack;
    on_stop(tid, 0);
    catch_up(tid);
    threads.by_tid[tid].interrupted = true;
}

static void on_signal_return(ThreadId tid, Int signal)
{
    (void)signal;
    struct thread_state *thread = &threads.by_tid[tid];
    thread->stack = switch_from_handler(&follower.stacks, thread->stack, take_switch(tid));
}

// The core gives out the lowest free id from 1. With none left it would die, and save nothing.
static void on_create(ThreadId parent, ThreadId child)
{
    (void)parent;
    region_begin_thread(child);
    if (child >= threads.places_used)
        threads.places_used = child + 1;
    if (child == threads.places - 1)
        threads.on_limit(child - 1);
}

static void on_end(ThreadId tid)
{
    if (threads.by_tid[tid].stack)
        stacks_drop(&follower.stacks, threads.by_tid[tid].stack);
    threads.by_tid[tid] = (struct thread_state){0};
}

void threads_init(void (*on_limit)(UInt most))
{
    threads.by_tid = host_alloc(VG_N_THREADS * sizeof *threads.by_tid);
    threads.places = VG_N_THREADS;
    threads.on_limit = on_limit;
    VG_(track_start_client_code)(on_start);
    VG_(track_stop_client_code)(on_stop);
    VG_(track_pre_deliver_signal)(on_signal);
    VG_(track_post_deliver_signal)(on_signal_return);
    VG_(track_pre_thread_ll_create)(on_create);
    VG_(track_pre_thread_ll_exit)(on_end);
}

// In the child the core clears each place in its table. For 5,000 that triples the time of a fork,
// so it is shown only those that have been used.
void threads_before_fork(ThreadId tid)
{
    (void)tid;
    VG_N_THREADS = threads.places_used;
}

void threads_after_fork(void)
{
    VG_N_THREADS = threads.places;
}

bool threads_is_alone(ThreadId tid)
{
    for (ThreadId other = 1; other < threads.places_used; other++)
        if (other != tid && threads.by_tid[other].stack)
            return false;
    return true;
}

void threads_keep_only(ThreadId tid)
{
    for (ThreadId other = 1; other < VG_N_THREADS; other++)
        if (other != tid)
            on_end(other);
    for (size_t i = 0; i < follower.stacks.count; i++)
        follower.stacks.all[i]->thread = 1;
    follower.thread_count = 1;
}
