// The Valgrind tool behind cg-record: it counts instructions in a tree of calls. No file uses one
// on a line above, and those on the last two lines need nothing of Valgrind's, so that
// tests/unit/recorder_test.c can run them.
//
//     main                  options, and the life of a process: start, fork, exec, end
//     save, threads         its files; threads and signals
//     instrument            what is added to each block of the program
//     follow                what that calls, at each entry, return and change of stack
//     code, machine         symbols and stubs
//     leap, profile         which stack a program has gone to; the callgrind format
//     stack, tree, map      the shadow of one stack; the tree; a hash table
#include "code.h"
#include "follow.h"
#include "instrument.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_options.h"
#include "pub_tool_vkiscnums.h"
#include "record/limit.h"
#include "save.h"
#include "threads.h"

// The core sizes its cache of translations by this. Lean's are 156 bytes on average.
enum { TRANSLATION_BYTES = 200 };

static struct {
    const HChar *folder, *journal;
    Long most_nodes;
} options = {".", NULL, RECORD_USUAL_NODES};

// Set in the parent, between the core's fork and the end of the system call.
static bool has_forked;

static Bool take_option(const HChar *word)
{
    return VG_STR_CLO(word, "--out-dir", options.folder) ||
           VG_STR_CLO(word, "--journal", options.journal) ||
           VG_BINT_CLO(word, "--max-nodes", options.most_nodes, RECORD_LEAST_NODES,
                       RECORD_MOST_NODES);
}

static void print_usage(void)
{
    VG_(printf)
    ("    --out-dir=<folder>        where each process writes callgrind.out.PID [.]\n"
     "    --max-nodes=<number>      fold the stacks that come after this many [%d]\n",
     RECORD_USUAL_NODES);
}

static void print_debug_usage(void)
{
    VG_(printf)("    --journal=<file>          where to tell the launcher of each process\n");
}

static void after_fork_in_parent(ThreadId tid)
{
    (void)tid;
    has_forked = true;
}

static void after_fork_in_child(ThreadId tid)
{
    threads_keep_only(tid);
    stacks_restart(&follower.stacks);
}

// A search of PATH tries many names, and those that do not exist need no file each.
static bool may_exec(UInt call, const UWord *args)
{
    struct vg_stat status;
    const HChar *path = (const HChar *)args[0]; // NOLINT(performance-no-int-to-ptr)
    return call == __NR_execve ? !sr_isError(VG_(stat)(path, &status)) : call == __NR_execveat;
}

// The core gives no word of an exec that succeeds, so the profile is saved before any. If it fails,
// the process goes on with a tree that has none of the costs saved.
static void before_system_call(ThreadId tid, UInt call, UWord *args, UInt count)
{
    (void)tid, (void)count;
    if (may_exec(call, args)) {
        save_profile(&follower.stacks.tree, false);
        stacks_restart(&follower.stacks);
    }
}

// The parent tells of a child, since it may end, and the launcher with it, before the child has
// run.
static void after_system_call(ThreadId tid, UInt call, UWord *args, UInt count, SysRes result)
{
    (void)tid, (void)call, (void)args, (void)count;
    if (has_forked)
        save_start((int)sr_Res(result));
    has_forked = false;
}

static void discard(Addr address, VexGuestExtents extents)
{
    (void)extents;
    code_forget(address);
}

static void start(void)
{
    // Each call and each start of a function must be at the edge of a block.
    VG_(clo_vex_control).guest_chase = False;
    VG_(clo_vex_control).iropt_unroll_thresh = 0;
    follower.stacks.tree = tree_make((uint32_t)options.most_nodes);
    code_init();
    threads_init();
    save_init(options.folder, options.journal);
    save_start(VG_(getpid)());
    VG_(atfork)(NULL, after_fork_in_parent, after_fork_in_child);
}

static void finish(Int status)
{
    (void)status;
    save_profile(&follower.stacks.tree, true);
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
    VG_(needs_superblock_discards)(discard);
}

VG_DETERMINE_INTERFACE_VERSION(describe)
