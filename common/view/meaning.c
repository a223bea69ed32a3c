#include "view/meaning.h"

#include "base/mem.h"
#include "stacks/about.h"

static const char *const heap_meanings[HEAP_EVENT_COUNT] = {
    [HEAP_ALLOCS] = "the number of blocks allocated, freed or not",
    [HEAP_ALLOCATED] = "the total number of bytes allocated, freed or not",
    [HEAP_PEAK] =
        ("bytes in use when the heap was largest; with several processes or files, this is "
         "the sum of their peaks, which is an upper bound"),
    [HEAP_LEAKED] = "bytes still allocated at exit, reachable or not",
};

#define R_MEMORY "memory"

// The profilers whose event is R_MEMORY, by a header line that only they have.
static const struct {
    const char *header, *meaning;
} allocators[] = {
    {ABOUT_RPROF, "growth of R's heap between samples; a quick allocation is charged to slower "
                  "code near it, so check the result with Rprofmem"},
    {ABOUT_RPROFMEM, "bytes of the vectors allocated, freed or not; small vectors are left out"},
    {"events: " R_MEMORY, "bytes allocated, freed or not"}, // ruby-prof
};

static bool is_bytes_of(const struct event *event, const char *name)
{
    return unit_is_bytes(event->unit) && span_is(buf_span(&event->name), name);
}

// Xdebug 3's name, and Xdebug 2's.
static bool is_xdebug_memory(const struct event *event)
{
    return is_bytes_of(event, "Memory_(bytes)") || is_bytes_of(event, "Memory");
}

static void add_line(struct buf *out, const struct event *event, const char *meaning)
{
    buf_printf(out, "%.*s: %s\n", SPAN_SHOW(buf_span(&event->name)), meaning);
}

static void add_allocators(struct buf *out, const struct event *event, const struct intern *headers)
{
    size_t start = out->size;
    for (size_t i = 0; i < COUNT_OF(allocators); i++)
        if (intern_find(headers, span_of(allocators[i].header)) != NO_ID)
            add_line(out, event, allocators[i].meaning);
    if (out->size == start)
        add_line(out, event,
                 "bytes allocated, freed or not; R's Rprof only samples the heap's growth, and "
                 "Rprofmem leaves out small vectors");
}

void meaning_add(struct buf *out, const struct event *event, const struct intern *headers)
{
    if (event_is_of_heap(event))
        add_line(out, event, heap_meanings[unit_find_heap_event(buf_span(&event->name))]);
    else if (is_xdebug_memory(event))
        add_line(out, event,
                 "the memory that functions still held when they returned; what they had freed is "
                 "not counted");
    else if (is_bytes_of(event, "live"))
        add_line(out, event, "bytes not yet collected at the profile's end, estimated by sampling");
    else if (is_bytes_of(event, R_MEMORY))
        add_allocators(out, event, headers);
}

void meaning_add_peak(struct buf *out, const struct event *event, const struct intern *headers,
                      struct unit_scale scale, const char *prefix)
{
    uint64_t largest = 0, count = 0;
    for (uint32_t i = 0; i < intern_count(headers); i++) {
        struct span line = intern_get(headers, i);
        uint64_t peak;
        if (span_skip(&line, ABOUT_PEAK) && span_to_number(line, &peak)) {
            largest = MAX(largest, peak);
            count++;
        }
    }
    if (count == 0 || !is_xdebug_memory(event))
        return;
    buf_printf(out, "%speak: ", prefix);
    scale.decimals = 0;
    unit_add_amount(out, largest, scale);
    buf_printf(out, "%s in the %s; Xdebug does not record where it occurred\n",
               scale.is_bytes ? "" : " bytes", count > 1 ? "largest of the runs" : "whole run");
}

static bool has_word(struct span words, const char *wanted)
{
    for (struct span word; (word = span_word(&words)).size;)
        if (span_is(word, wanted))
            return true;
    return false;
}

static bool all_runs_have(const struct intern *headers, const char *event)
{
    bool any = false;
    for (uint32_t i = 0; i < intern_count(headers); i++) {
        struct span line = intern_get(headers, i);
        if (span_skip(&line, "events:") && !(any = has_word(line, event)))
            return false;
    }
    return any;
}

void meaning_add_heap_events(struct buf *out, const struct event *event,
                             const struct intern *headers)
{
    if (event_is_of_heap(event))
        return;
    size_t start = out->size;
    for (enum heap_event heap = 0; heap < HEAP_EVENT_COUNT; heap++)
        if (all_runs_have(headers, heap_event_name(heap)))
            buf_printf(out, "%s%s", out->size == start ? "heap events: " : ", ",
                       heap_event_name(heap));
    buf_add_string(out, out->size == start ? "" : "; choose one with --event\n");
}
