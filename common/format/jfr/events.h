// The events of all recordings, and the choice among them. One that is preferred may turn up in any
// chunk, so they stay out of the tree until the end.
#ifndef FORMAT_JFR_EVENTS_H
#define FORMAT_JFR_EVENTS_H

#include "base/text/choice.h"
#include "format/format.h"
#include "format/jfr/settings.h"

struct jfr_tally {
    struct event event;
    enum jfr_kind_id kind;
    uint64_t samples;
    bool is_mixed; // some samples have a period and others none, so they do not add up
};

// It starts zeroed.
struct jfr_events {
    const struct read_options *options;
    struct intern names;
    VEC(struct jfr_tally) tallies; // by name
    struct choice choice;
    uint64_t lost_cpu_time; // samples that the JVM says it has lost
};

// Call it before each input.
void jfr_events_use(struct jfr_events *events, const struct read_options *options);

// Finds the id of the event that these samples are of, and counts them. This may change which event
// is picked. Fails, blaming `place`, past the limit on events.
bool jfr_events_count(struct jfr_events *events, struct span name, enum jfr_kind_id kind,
                      uint64_t samples, struct place place, uint32_t *id);

// Whether an event's stacks are needed, as far as is known.
static inline bool jfr_events_want(const struct jfr_events *events, uint32_t id)
{
    return id == events->choice.index || events->options->all_events;
}

// Adds a sample. Fails, blaming `place`, past the limit on the total.
bool jfr_events_add(struct jfr_events *events, uint32_t id, uint32_t node, wide_t weight,
                    struct unit unit, struct place place);

// Gives the tree the events that are wanted, and names the others. There is one at least. Fails if
// none is picked, or if its samples do not add up.
bool jfr_events_finish(struct jfr_events *events, struct stack_tree *tree);

void jfr_events_free(struct jfr_events *events);

#endif
