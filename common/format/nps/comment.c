#include "format/nps/comment.h"

#include <inttypes.h>

#include "format/header.h"
#include "format/nps/fit.h"

#define OURS "Converted by profpipe. "
#define COUNTED "The weights count "
#define ONE_WEIGHT "One weight is "
#define DIVIDED ", times are divided by 10^"
#define MULTIPLIED ", times are multiplied by 10^"

// More than any writer of ours has shifted by.
enum { MOST_SHIFT = 40 };

// A time of 40 bits still fits 64 when multiplied by 10 to this. Past it the unit grows instead.
enum { MOST_EXPONENT = 7 };

void nps_comment_add(struct buf *out, const struct stack_tree *tree, struct nps_scaling scaling)
{
    const struct event *event = tree->events.at;
    struct buf scaled = {0};
    if (scaling.shift)
        buf_printf(&scaled, "%s%d", scaling.shift < 0 ? DIVIDED : MULTIPLIED, abs(scaling.shift));
    if (scaling.per_hit > 1)
        buf_printf(&scaled, "%s hits are divided by %" PRIu64, scaling.shift ? " and" : ",",
                   scaling.per_hit);
    if (scaled.size)
        diag_note("to fit VisualVM's number range%s; proportions are unchanged",
                  buf_string(&scaled));
    buf_add_string(out, OURS);
    if (!unit_is_known(event->unit)) {
        diag_note(
            "the stacks have no unit, so a weight of 1 is shown as 1 ms; set the unit with --unit");
    } else if (!event->unit.nanoseconds) {
        diag_note("the weights count %.*s, but VisualVM shows only times, so a weight of 1 is "
                  "shown as 1 ms",
                  SPAN_SHOW(event->unit.name));
        buf_add_string(out, COUNTED);
        unit_add(out, event->unit);
        buf_add_string(out, ". ");
    }
    buf_add_string(out, ONE_WEIGHT);
    unit_add_duration(out, nps_weight_time(tree));
    buf_printf(out, "%s.\n", buf_string(&scaled));
    header_add(out, "", HEADER_EVENT, buf_span(&event->name));
    header_add_caveats(out, "", &tree->caveats);
    out->size--;
    buf_free(&scaled);
}

// The number after `key`, or 0.
static int shift_after(struct span text, const char *key)
{
    size_t at = span_find(text, key);
    struct span rest = span_from(text, at == SPAN_NONE ? text.size : at + strlen(key));
    uint64_t shift = 0;
    span_skip_number(&rest, &shift);
    return (int)MIN(shift, MOST_SHIFT);
}

struct nps_meaning nps_comment_parse(struct span comment, struct caveats *caveats)
{
    struct nps_meaning meaning = {span_of(""), UNIT_MICROSECONDS};
    struct span first = span_split(&comment, '\n');
    if (!span_skip(&first, OURS))
        return meaning;
    size_t end = span_find(first, ". " ONE_WEIGHT);
    if (end != SPAN_NONE && end > strlen(COUNTED) && span_starts(first, COUNTED)) {
        meaning.unit = (struct unit){0, span_from(span_head(first, end), strlen(COUNTED))};
        meaning.exponent = -3;
        first = span_from(first, end);
    }
    meaning.exponent += shift_after(first, DIVIDED) - shift_after(first, MULTIPLIED);
    for (; meaning.unit.nanoseconds && meaning.unit.nanoseconds <= UINT64_MAX / 1000 &&
           meaning.exponent > MOST_EXPONENT;
         meaning.exponent -= 3)
        meaning.unit.nanoseconds *= 1000;
    while (comment.size) {
        struct span line = span_split(&comment, '\n');
        if (!header_parse(line, HEADER_EVENT, &meaning.event))
            header_take_caveat(line, caveats);
    }
    return meaning;
}
