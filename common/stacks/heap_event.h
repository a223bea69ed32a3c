// The events of a heap profile, whichever profiler wrote it. cg-record's Valgrind tool includes
// this too, so it needs nothing else.
#ifndef STACKS_HEAP_EVENT_H
#define STACKS_HEAP_EVENT_H

enum heap_event {
    HEAP_ALLOCS,    // blocks allocated
    HEAP_ALLOCATED, // bytes asked for, in all
    HEAP_PEAK,      // bytes live when the process's heap was largest
    HEAP_LEAKED,    // bytes live at exit
    HEAP_EVENT_COUNT
};

static inline const char *heap_event_name(enum heap_event event)
{
    static const char *const names[] = {"allocs", "allocated", "peak", "leaked"};
    return names[event];
}

#endif
