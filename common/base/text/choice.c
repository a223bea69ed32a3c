#include "base/text/choice.h"

static enum choice_match match_of(struct span name, struct span wanted)
{
    if (wanted.size == 0 || span_equal(name, wanted))
        return CHOICE_EXACT;
    if (wanted.size > name.size || !span_equal_any_case(span_head(name, wanted.size), wanted))
        return CHOICE_NONE;
    return wanted.size == name.size ? CHOICE_ANY_CASE : CHOICE_PREFIX;
}

bool choice_offer(struct choice *choice, struct span name, size_t index)
{
    enum choice_match match = match_of(name, choice->wanted);
    if (match < choice->best) {
        choice->best = match;
        choice->index = index;
        return true;
    }
    if (match == choice->best && match != CHOICE_EXACT)
        choice->index = SPAN_NONE;
    return false;
}

bool choice_refuse(const struct choice *choice, struct place place, const char *names)
{
    return diag_error(place, "%s '%.*s'; the events are: %s",
                      choice->best == CHOICE_NONE ? "no event" : "several events begin with",
                      SPAN_SHOW(choice->wanted), names);
}
