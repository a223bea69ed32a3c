// The Valgrind tool behind cg-record: it counts instructions in a tree of calls. No file uses one
// on a line above. Those on the last four lines are in model/. They need nothing of Valgrind's, so
// that tests/unit/recorder_test.c can run them.
//
//     main                  options, and the life of a process: start, fork, exec, end
//     threads, region       threads and signals; the client requests that pause the counting
//     save                  where a profile goes
//     journal, exec         the socket to the launcher; what the next program's Valgrind is given
//     instrument            what is added to each block of the program
//     instrument_heap, ir   what --heap adds to it; building blocks for both
//     allocation            what those call at an allocator's entry and return
//     follow                and at every entry, return and switch of stacks
//     code, allocators      the function and the position at an address; which functions allocate
//     source, machine       debug information; stubs and calling conventions
//     switch, profile       which stack a program has gone to; the callgrind format
//     stacks, stack, lines  all the shadow stacks, and one; costs by line
//     nim, heap, blocks     Nim's allocator; costs by allocation site; the live blocks
//     tree, map, intervals  the call tree; a hash table; an interval tree
#include "allocation.h"
#include "code.h"
#include "exec.h"
#include "follow.h"
#include "instrument.h"
#include "journal.h"
#include "machine.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_options.h"
#include "pub_tool_vkiscnums.h"
#include "record/limit.h"
#include "region.h"
#include "save.h"
#include "threads.h"

// The core sizes its cache of translations by this. Lean's are 156 bytes on average.
enum { TRANSLATION_BYTES = 200 };

static struct {
    const HChar *folder;
    Long journal, most_nodes;
    Bool paused, lines, heap;
} options = {".", -1, RECORD_USUAL_NODES};

// What the current system call has done, for after_system_call to see.
static struct {
    bool forks, execs;
} system_call;

// The core does not tell a tool how the process ends. Without an exit, it is by a signal.
static struct {
    bool exits;
    UChar status;
    bool has_broken_pipe; // in its last system call
} ending;

static Bool take_option(const HChar *word)
{
    return VG_STR_CLO(word, "--out-dir", options.folder) ||
           VG_INT_CLO(word, "--journal-fd", options.journal) ||
           VG_BOOL_CLO(word, "--paused", options.paused) ||
           VG_BOOL_CLO(word, "--lines", options.lines) ||
           VG_BOOL_CLO(word, "--heap", options.heap) ||
           VG_BINT_CLO(word, "--max-nodes", options.most_nodes, RECORD_LEAST_NODES,
                       RECORD_MOST_NODES);
}

static void print_usage(void)
{
    VG_(printf)
    ("    --out-dir=<folder>        where each process writes callgrind.out.PID [.]\n"
     "    --heap=no|yes             also record heap allocations, the peak and leaks [no]\n"
     "    --lines=no|yes            also record source lines and inlined functions [no]\n"
     "    --max-nodes=<number>      record at most this many call tree nodes [%d]\n"
     "    --paused=no|yes           start paused, until the program turns counting on [no]\n",
     RECORD_USUAL_NODES);
}

static void print_debug_usage(void)
{
    VG_(printf)("    --journal-fd=<number>     the socket for reporting to cg-record\n");
}

static void after_fork_in_parent(ThreadId tid)
{
    (void)tid;
    system_call.forks = true;
}

static void tell_start(void)
{
    journal_tell("start %s", save_command());
}

static void after_fork_in_child(ThreadId tid)
{
    tell_start();
    threads_keep_only(tid);
    region_note_count();
    heap_free(&follower.stacks.heap);
    allocation_take_mapped();
    stacks_restart(&follower.stacks);
}

// Whether exit() is ending the process, and not an _exit() of the program's own in a handler.
static bool is_end_of_exit(void)
{
    const struct tree_node *nodes = follower.stacks.tree.nodes;
    const struct stack_frame *frame = follower.stack->top;
    const char *library = code_functions()[nodes[frame->node].function].object;
    for (; frame > follower.stack->floor; frame--) {
        const struct profile_function *function = &code_functions()[nodes[frame->node].function];
        if (function->object != library || VG_(strcmp)(function->name, "exit") == 0)
            return function->object == library;
    }
    return false;
}

// The C and C++ libraries keep buffers until the end, which are no leaks. The core can have them
// freed, and those instructions are not the program's. The allocator does none of that work, since
// it may be locked or damaged. After _exit it would write out what stdio holds, and another thread
// may have been ended while it held one of the library's locks.
static void free_library_buffers(ThreadId tid)
{
    if (!is_end_of_exit() || !threads_is_alone(tid))
        return;
    allocation_free_mask = 0;
    region_stop();
    VG_(needs_libc_freeres)();
    VG_(needs_cxx_freeres)();
}

// The core gives no word of an exec that succeeds, so the profile is saved before any. If it fails,
// the process goes on with a tree that has none of the costs saved.
static void before_system_call(ThreadId tid, UInt call, UWord *args, UInt count)
{
    (void)count;
    if (call == __NR_exit_group || (call == __NR_exit && follower.thread_count == 1)) {
        ending.exits = true;
        ending.status = (UChar)args[0];
        if (options.heap)
            free_library_buffers(tid);
    }
    if (!exec_is_likely(call, args))
        return;
    region_note_count();
    save_profile(false);
    stacks_continue(&follower.stacks);
    exec_pass_option("--paused", region_is_counting(tid) ? "no" : "yes");
    if (journal_is_open()) {
        journal_tell(exec_follow_if_possible() ? "exec" : "unreachable");
        journal_keep_across_exec();
    }
    system_call.execs = true;
}

// The parent tells of a child too, since it may end, and the launcher with it, before the child has
// run.
static void after_system_call(ThreadId tid, UInt call, UWord *args, UInt count, SysRes result)
{
    (void)tid, (void)count;
    threads_after_fork();
    if (!sr_isError(result))
        allocation_system_call(call, args, sr_Res(result));
    ending.has_broken_pipe = sr_isError(result) && sr_Err(result) == VKI_EPIPE;
    if (system_call.forks)
        journal_tell("fork %d %d", VG_(getpid)(), (int)sr_Res(result));
    if (system_call.execs)
        tell_start();
    system_call.forks = system_call.execs = false;
}

static void discard(Addr address, VexGuestExtents extents)
{
    (void)extents;
    code_forget(address);
}

// SIGPIPE is how a pipeline such as `yes | head` ends, and whether it comes is a matter of timing.
static void finish(Int status)
{
    (void)status;
    save_profile(true);
    bool has_failed = ending.exits ? ending.status != 0 : !ending.has_broken_pipe;
    journal_tell(has_failed ? "end failed" : "end");
}

static void end_at_thread_limit(UInt most)
{
    journal_tell("threads %u", most);
    if (!journal_is_open())
        VG_(umsg)
    ("the program exceeded the limit of %u threads; raise it with --max-threads\n", most);
    finish(1);
    VG_(exit)(1);
}

static void start(void)
{
    // Each call and each start of a function must be at the edge of a block.
    VG_(clo_vex_control).guest_chase = False;
    VG_(clo_vex_control).iropt_unroll_thresh = 0;
    if (options.heap && !MACHINE_KNOWS_ARGUMENTS) {
        VG_(fmsg)("--heap works only on amd64\n");
        VG_(exit)(1);
    }
    allocation_init(options.heap);
    follow_init((uint32_t)options.most_nodes);
    code_init(options.lines);
    region_init(options.paused);
    threads_init(end_at_thread_limit);
    save_init(options.folder);
    exec_init();
    if (options.journal >= 0)
        journal_open((Int)options.journal);
    tell_start();
    VG_(atfork)(threads_before_fork, after_fork_in_parent, after_fork_in_child);
}

static void describe(void)
{
    VG_(details_name)("cg-record");
    VG_(details_description)("a recorder of the exact call tree");
    VG_(details_copyright_author)
    ("Part of profpipe. Linked with Valgrind's core, under the GNU GPL.");
    VG_(details_bug_reports_to)("the makers of profpipe");
    VG_(details_avg_translation_sizeB)(TRANSLATION_BYTES);
    VG_(basic_tool_funcs)(start, instrument_block, finish);
    VG_(needs_command_line_options)(take_option, print_usage, print_debug_usage);
    VG_(needs_syscall_wrapper)(before_system_call, after_system_call);
    VG_(needs_client_requests)(region_take_request);
    VG_(needs_superblock_discards)(discard);
}

VG_DETERMINE_INTERFACE_VERSION(describe)
