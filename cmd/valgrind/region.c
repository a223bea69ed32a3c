#include "region.h"

#include "callgrind.h"
#include "follow.h"
#include "journal.h"
#include "pub_tool_threadstate.h"
#include "save.h"

// A first toggle within this many instructions of the start belongs to it. Programs that are run
// with both of Callgrind's switches off make the two requests in a row, perhaps through wrappers.
enum { START_TO_TOGGLE = 5000 };

static struct {
    bool paused;            // at the beginning
    bool started;           // the process's switch
    bool collects;          // a thread's switch, before it is toggled
    bool *toggled;          // by thread, an odd number of times
    bool has_switched;      // by any start, stop or toggle
    bool may_be_toggled_on; // it began paused, and has neither toggled nor counted much
} region;

void region_init(bool paused)
{
    region.paused = region.may_be_toggled_on = paused;
    region.started = !paused;
    region.collects = true;
    region.toggled = host_alloc(VG_N_THREADS * sizeof *region.toggled);
}

void region_begin_thread(ThreadId tid)
{
    region.toggled[tid] = false;
}

bool region_is_counting(ThreadId tid)
{
    return region.started && region.collects != region.toggled[tid];
}

static void start(void)
{
    if (!region.paused && !region.has_switched)
        journal_tell("unpaused %llu", (ULong)tree_total(&follower.stacks.tree));
    region.started = region.has_switched = true;
}

// Before the first start nothing is counted, and the tree may be large.
void region_note_count(void)
{
    if (region.may_be_toggled_on && region.has_switched &&
        tree_total(&follower.stacks.tree) >= START_TO_TOGGLE)
        region.may_be_toggled_on = false;
}

void region_stop(void)
{
    region.started = false;
    region.has_switched = true;
}

static void toggle(ThreadId tid)
{
    if (region.may_be_toggled_on) {
        region.collects = false;
        region.started = true;
    }
    region.toggled[tid] = !region.toggled[tid];
    region.has_switched = true;
    region.may_be_toggled_on = false;
}

Bool region_take_request(ThreadId tid, UWord *args, UWord *result)
{
    if (!VG_IS_TOOL_USERREQ('C', 'T', args[0]))
        return False;
    region_note_count();
    switch (args[0]) {
    case VG_USERREQ__START_INSTRUMENTATION:
        start();
        break;
    case VG_USERREQ__STOP_INSTRUMENTATION:
        region_stop();
        break;
    case VG_USERREQ__TOGGLE_COLLECT:
        toggle(tid);
        break;
    case VG_USERREQ__ZERO_STATS:
        stacks_restart(&follower.stacks);
        break;
    case VG_USERREQ__DUMP_STATS:
    case VG_USERREQ__DUMP_STATS_AT:
        save_profile(false);
        stacks_continue(&follower.stacks);
        break;
    default:
        return False;
    }
    *result = 0;
    return True;
}
