#include "format/jfr/kinds.h"

// An allocation that began a thread's buffer (TLAB) stands for all that went into that buffer.
const struct jfr_kind jfr_kinds[JFR_KIND_COUNT] = {
    [JFR_CPU] = {"jdk.ExecutionSample", "cpu", JFR_PERIODS},
    [JFR_CPU_TIME] = {"jdk.CPUTimeSample", "cpu-time", JFR_TICKS, JFR_AMOUNT},
    [JFR_WALL] = {"profiler.WallClockSample", "wall", JFR_PERIODS, JFR_AMOUNT},
    [JFR_NATIVE] = {"jdk.NativeMethodSample", "native", JFR_PERIODS},
    [JFR_ALLOC] = {"jdk.ObjectAllocationSample", "alloc", JFR_BYTES, JFR_AMOUNT},
    [JFR_IN_NEW_TLAB] = {"jdk.ObjectAllocationInNewTLAB", "alloc-tlab", JFR_BYTES, JFR_TLAB_SIZE,
                         "alloc"},
    [JFR_OUTSIDE_TLAB] = {"jdk.ObjectAllocationOutsideTLAB", "alloc-tlab", JFR_BYTES,
                          JFR_ALLOCATION_SIZE, "alloc"},
    [JFR_LIVE] = {"profiler.LiveObject", "live", JFR_BYTES, JFR_ALLOCATION_SIZE},
    [JFR_MALLOC] = {"profiler.Malloc", "malloc", JFR_BYTES, JFR_AMOUNT},
    [JFR_LOCK] = {"jdk.JavaMonitorEnter", "lock", JFR_TICKS, JFR_DURATION},
    [JFR_PARK] = {"jdk.ThreadPark", "park", JFR_TICKS, JFR_DURATION, "lock"},
    [JFR_NATIVE_LOCK] = {"profiler.NativeLock", "nativelock", JFR_TICKS, JFR_DURATION},
};

enum jfr_kind_id jfr_find_kind(struct span type)
{
    enum jfr_kind_id id = 0;
    for (; id < JFR_KIND_COUNT; id++)
        if (span_is(type, jfr_kinds[id].type))
            break;
    return id;
}
