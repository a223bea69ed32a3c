// Picks one of a profile's events by what the user typed: that name, or
// else the only one that differs from it in case, or else the only one that begins with it.
#ifndef BASE_TEXT_CHOICE_H
#define BASE_TEXT_CHOICE_H

#include "base/diag.h"
#include "base/text/span.h"

enum choice_match { CHOICE_EXACT, CHOICE_ANY_CASE, CHOICE_PREFIX, CHOICE_NONE };

struct choice {
    struct span wanted;
    enum choice_match best;
    size_t index; // of the name that is picked so far, or SPAN_NONE
};

// An empty `wanted` picks the first name.
static inline struct choice choice_begin(struct span wanted)
{
    return (struct choice){wanted, CHOICE_NONE, SPAN_NONE};
}

// The same for the value of an option, which may be NULL.
static inline struct choice choice_begin_option(const char *wanted)
{
    return choice_begin(span_of(wanted ? wanted : ""));
}

// Offers the next name, and says whether that is now the one picked.
bool choice_offer(struct choice *choice, struct span name, size_t index);

// Says that no event is picked, and that there are those in `names`. Always fails.
bool choice_refuse(const struct choice *choice, struct place place, const char *names);

#endif
