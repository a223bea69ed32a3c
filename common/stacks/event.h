// One thing that a profile counts, with its value at each node. Values are whole numbers, in a unit
// and with decimals that are as fine as the input so far has needed.
//
// Times add up across units and events. Other values add up only if their units agree, and their
// events too where both are named.
#ifndef STACKS_EVENT_H
#define STACKS_EVENT_H

#include "base/table/intern.h"
#include "base/text/decimal.h"
#include "stacks/unit.h"

// What times from events of different names add up to.
#define EVENT_TIME "time"

// It starts zeroed.
struct event {
    struct buf name;  // empty if it has none
    struct unit unit; // a value of 1 is 10^-decimals of this
    unsigned decimals;
    uint64_t total;
    VEC(uint64_t) values; // by node; those past the end are 0
    uint64_t inputs;      // how often event_use has been called

    struct buf unit_name;
};

static inline uint64_t event_value(const struct event *event, size_t node)
{
    return node < event->values.count ? event->values.at[node] : 0;
}

// Where a node's value is, until the next call. Whoever changes it keeps the total right.
static inline uint64_t *event_slot(struct event *event, size_t node)
{
    VEC_RESERVE(event->values, node + 1);
    while (event->values.count <= node)
        event->values.at[event->values.count++] = 0;
    return &event->values.at[node];
}

// Fails, blaming `place`, past the limit on the total.
static inline bool event_add(struct event *event, size_t node, uint64_t value, struct place place)
{
    if (!add_checked(&event->total, value))
        return diag_error(place, SUM_TOO_LARGE);
    *event_slot(event, node) += value;
    return true;
}

// The same for a value in whole units that may have decimals. Those give way when the total needs
// their room.
bool event_add_decimal(struct event *event, size_t node, struct decimal value, struct place place);

// Readies the event for the values of one more input. The name may be empty, and the unit unknown.
// Two times give way to one that divides both. Fails, blaming `place`, on what cannot be added, and
// past the limit on the total.
bool event_use(struct event *event, struct span name, struct unit unit, struct place place);

// What a value in `unit`, which the event has been readied for, is to be multiplied by.
static inline uint64_t event_factor(const struct event *event, struct unit unit)
{
    uint64_t own = event->unit.nanoseconds;
    return unit.nanoseconds && unit.nanoseconds != own ? unit.nanoseconds / own : 1;
}

// Whether it is one of heap_event.h. A total of 0 is then a result: nothing has leaked, say.
static inline bool event_is_of_heap(const struct event *event)
{
    enum heap_event heap = unit_find_heap_event(buf_span(&event->name));
    return heap < HEAP_EVENT_COUNT && unit_equal(event->unit, unit_of_heap_event(heap));
}

// How its values are shown to people.
static inline struct unit_scale event_scale(const struct event *event)
{
    return (struct unit_scale){event->unit.nanoseconds, event->decimals,
                               unit_is_bytes(event->unit)};
}

// Changes the unit, and no value.
void event_set_unit(struct event *event, struct unit unit);

// Brings two events to one name, unit and number of decimals, so that their values can be added or
// compared. One without a unit gets the other's, with a warning. Messages call the two by `names`.
// Fails if they count different things, and past the limit on a total.
bool event_match(struct event *const events[2], const char *const names[2]);

// Adds the event's name, or else its unit.
void event_add_title(struct buf *out, const struct event *event);

// Adds that title to a list, unless it is empty.
void event_list_title(const struct event *event, struct intern *titles);

// A copy without the values or their total.
struct event event_copy_empty(const struct event *event);

void event_free(struct event *event);

// A format's field for times.
struct time_field {
    unsigned exponent;    // it counts 10^exponent nanoseconds
    uint64_t least, most; // for the total; one that is exact may be less
};

// Turns values, of which one whole is `nanoseconds`, into those of the field. That may take
// multiplying the true times by 10 to the power `*shift`.
struct scaler event_fit(const struct event *event, uint64_t nanoseconds, struct time_field field,
                        int *shift);

// Whether the scaler has no value to round.
bool event_is_exact(const struct event *event, const struct scaler *scaler);

#endif
