#include "format/perf/reach.h"

#include "base/diag.h"
#include "base/number.h"

// The default of kernel.perf_event_max_stack, and of `perf script --max-stack`.
enum { USUAL_MOST_FRAMES = 127 };

// Even a good recording has samples without a root, from the loader and from libraries that keep no
// frame pointer. A stack at the limit is surely cut, so a hundredth of those is worth a word.
enum { ROOTLESS_PERCENT = 20, AT_LIMIT_PERCENT = 1 };

enum root_sign perf_root_of(const struct perf_frame *frame)
{
    enum root_sign sign = root_sign_of(frame->symbol, frame->object);
    return sign == ROOT_NEVER && perf_frame_is_kernel(frame) ? ROOT_IF_OUTERMOST : sign;
}

void perf_reach_add(struct perf_reach *reach, struct perf_stack stack, uint64_t cost)
{
    if (stack.is_flat)
        reach->flat += cost;
    else if (stack.has_root)
        return;
    else if (stack.calls >= USUAL_MOST_FRAMES)
        reach->at_limit += cost;
    else
        reach->rootless += cost;
}

void perf_reach_advise(const struct perf_reach *reach, uint64_t total)
{
    if (total == 0)
        return;
    if (reach->flat == total)
        diag_note("the samples have no call stacks; record with: perf record -g");
    if (whole_percent(reach->at_limit, total) >= AT_LIMIT_PERCENT)
        diag_note("%u%% of the cost is in stacks that seem cut off at perf's depth limit (%d "
                  "frames by default); run sysctl kernel.perf_event_max_stack=4096, record again, "
                  "and use perf script --max-stack 4096",
                  whole_percent(reach->at_limit, total), USUAL_MOST_FRAMES);
    if (whole_percent(reach->rootless, total) >= ROOTLESS_PERCENT)
        diag_note("%u%% of the cost is in stacks that seem cut off, because they do not reach main "
                  "or the start of a thread; build with -fno-omit-frame-pointer, or record with "
                  "--call-graph dwarf,65528",
                  whole_percent(reach->rootless, total));
}
