// What a weight counts, in the one spelling that --unit and "# unit:" share:
//
//     ms   10ns   2.5us   microseconds     a time of whole nanoseconds, in any case
//     bytes   Ir   samples                 anything else is a name
#ifndef STACKS_UNIT_H
#define STACKS_UNIT_H

#include "base/text/buf.h"
#include "stacks/heap_event.h"

#define UNIT_BYTES "bytes"
#define UNIT_SAMPLES "samples"

// Zeroed, it is not known.
struct unit {
    uint64_t nanoseconds; // 0 unless it is a time
    struct span name;     // borrowed; for a time, its spelling if that has no number, or empty
};

#define UNIT_MICROSECONDS ((struct unit){.nanoseconds = 1000})

static inline struct unit unit_named(const char *name)
{
    return (struct unit){0, span_of(name)};
}

static inline struct unit unit_of_heap_event(enum heap_event event)
{
    return unit_named(event == HEAP_ALLOCS ? heap_event_name(event) : UNIT_BYTES);
}

// The heap event of this name, or else HEAP_EVENT_COUNT.
enum heap_event unit_find_heap_event(struct span name);

static inline bool unit_is_known(struct unit unit)
{
    return unit.nanoseconds || unit.name.size;
}

static inline bool unit_is_bytes(struct unit unit)
{
    return !unit.nanoseconds && span_is(unit.name, UNIT_BYTES);
}

static inline bool unit_equal(struct unit a, struct unit b)
{
    return a.nanoseconds == b.nanoseconds && (a.nanoseconds || span_equal(a.name, b.name));
}

// The unit points into `text`. It is not known if that is empty, or a time such as 0ms that cannot
// be one.
struct unit unit_parse(struct span text);

// The same for the value of --unit, which may be NULL. Exits with a usage error on a time that
// cannot be. A tool that is `for_times` would show any name as one, and so also refuses what is
// more likely a mistyped time: nothing, or a name that begins with a number.
struct unit unit_of_option(const char *text, bool for_times);

// Adds a unit in its shortest spelling, on one line.
void unit_add(struct buf *out, struct unit unit);

// How costs are to be shown: one is 10^-decimals of a time, of a byte, or else of a count.
struct unit_scale {
    uint64_t nanoseconds; // 0 unless it is a time
    unsigned decimals;
    bool is_bytes;
};

// Adds a count in full, a time such as "2.43 ms", or a size such as "512 B" or "35.84 MiB".
void unit_add_amount(struct buf *out, uint64_t cost, struct unit_scale scale);

// The nanoseconds in a time that has a symbol in lower case, such as "ms" or "10ns"; else 0.
uint64_t unit_parse_duration(struct span text);

// A unit as a whole number of something that can stand after any figure: 10ns is 10 of "ns".
struct unit_multiple {
    uint64_t count;
    struct span of; // a symbol of time, or the unit's own name
};

struct unit_multiple unit_as_multiple(struct unit unit);

// Adds a time with a number in front, such as "1ms".
void unit_add_duration(struct buf *out, uint64_t nanoseconds);

#endif
