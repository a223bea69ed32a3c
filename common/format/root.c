#include "format/root.h"

#include "base/mem.h"

enum root_sign root_sign_of(struct span symbol, struct span object)
{
    // Without frame pointers of its own, the C library's first frame is the last that is found.
    static const char *const roots[] = {"main",
                                        "(below main)",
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
    if (span_is_one_of(symbol, roots, COUNT_OF(roots)) || span_contains(symbol, "lean_run_main") ||
        span_starts(symbol, "__libc_start_main") || span_starts(symbol, "runtime.goexit") ||
        span_starts(symbol, "runtime.mcall") || span_starts(symbol, "runtime.mstart"))
        return ROOT_ALWAYS;
    struct span file = span_basename(object);
    bool starts_threads = span_starts(file, "libc.") || span_starts(file, "libc-") ||
                          span_starts(file, "libstdc++.") || span_starts(file, "ld-");
    return starts_threads && symbol.size == 0 ? ROOT_IF_OUTERMOST : ROOT_NEVER;
}
