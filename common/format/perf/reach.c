#include "format/perf/reach.h"

#include "base/mem.h"

// The default of kernel.perf_event_max_stack, and of `perf script --max-stack`.
enum { USUAL_MOST_FRAMES = 127 };

// Even a good recording has samples without a root, from the loader and from libraries that keep no
// frame pointer. A stack at the limit is surely cut, so a hundredth of those is worth a word.
enum { ROOTLESS_PERCENT = 20, AT_LIMIT_PERCENT = 1 };

enum perf_root perf_root_of(const struct perf_frame *frame)
{
    // Without frame pointers of its own, the C library's first frame is the last that is found.
    static const char *const roots[] = {"main",
                                        "_start",
                                        "__libc_start_call_main",
                                        "libc_start_main_stage2",
                                        "start_thread",
                                        "start",
                                        "execute_native_thread_routine",
                                        "clone",
                                        "__clone",
                                        "clone3",
                                        "__clone3",
                                        "_dl_start",
                                        "_dl_start_user",
                                        "_dl_sysdep_start"};
    // Lean runs main on a thread of its own, through a lambda of lean_run_main.
    if (span_is_one_of(frame->symbol, roots, COUNT_OF(roots)) ||
        span_contains(frame->symbol, "lean_run_main") ||
        span_starts(frame->symbol, "__libc_start_main") ||
        span_starts(frame->symbol, "runtime.goexit") ||
        span_starts(frame->symbol, "runtime.mcall") || span_starts(frame->symbol, "runtime.mstart"))
        return PERF_ROOT_ALWAYS;
    struct span file = span_basename(frame->object);
    bool starts_threads = span_starts(file, "libc.") || span_starts(file, "libc-") ||
                          span_starts(file, "libstdc++.") || span_starts(file, "ld-");
    return perf_frame_is_kernel(frame) || (starts_threads && frame->symbol.size == 0)
               ? PERF_ROOT_IF_OUTERMOST
               : PERF_ROOT_NEVER;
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

static unsigned percent(uint64_t part, uint64_t total)
{
    return (unsigned)((double)part / (double)total * 100 + 0.5);
}

void perf_reach_advise(const struct perf_reach *reach, uint64_t total)
{
    if (total == 0)
        return;
    if (reach->flat == total)
        diag_note("the samples have no callers; for stacks, record with: perf record -g");
    if (percent(reach->at_limit, total) >= AT_LIMIT_PERCENT)
        diag_note(
            "%u%% of the cost is in stacks that seem cut off at perf's limit, %d frames by "
            "default; before recording, run: sysctl kernel.perf_event_max_stack=4096, and give "
            "perf script --max-stack 4096",
            percent(reach->at_limit, total), USUAL_MOST_FRAMES);
    if (percent(reach->rootless, total) >= ROOTLESS_PERCENT)
        diag_note(
            "%u%% of the cost is in stacks that seem cut off, as they reach neither main nor a "
            "thread's start; build with -fno-omit-frame-pointer, or record with "
            "--call-graph dwarf,65528",
            percent(reach->rootless, total));
}
