#include "format/fxprof/weights.h"

#include <float.h>
#include <stdio.h>

#include "format/fxprof/layout.h"
#include "format/header.h"

void fxprof_weights_enter(struct fxprof_weights *w, const json_t *profile)
{
    w->header = json_object_get(json_object_get(profile, "meta"), FXPROF_HEADER);
    for (size_t i = 0; i < json_array_size(w->header); i++)
        header_take_caveat(json_span(json_array_get(w->header, i)), &w->tree->caveats);
}

// Empty if the header lacks the key.
static struct span header_value(const json_t *header, const char *key)
{
    struct span value;
    for (size_t i = 0; i < json_array_size(header); i++)
        if (header_parse(json_span(json_array_get(header, i)), key, &value))
            return value;
    return span_of("");
}

bool fxprof_weights_use(struct fxprof_weights *w, struct span type)
{
    struct event *event = w->tree->events.at;
    bool is_time = span_is(type, FXPROF_MILLISECONDS);
    struct unit unit = is_time ? UNIT_MICROSECONDS : (struct unit){0, type};
    struct unit stated = unit_parse(header_value(w->header, HEADER_UNIT));
    if (w->header && is_time == (stated.nanoseconds > 0))
        unit = stated;
    if (!event_use(event, header_value(w->header, HEADER_EVENT), unit, w->place))
        return false;
    w->scale = is_time ? 1e6 / (double)event->unit.nanoseconds : 1;
    return true;
}

double fxprof_weight(const struct fxprof_weights *w, const json_t *cell)
{
    struct span digits = fxprof_document_digits(w->document, cell);
    if (digits.size)
        return strtod(digits.data, NULL) * w->scale;
    return (json_is_number(cell) ? json_number_value(cell) : 1) * w->scale;
}

// The decimal that we wrote, as far as a double has held its digits.
static struct decimal decimal_of(double weight)
{
    char text[32];
    struct decimal value = {0};
    snprintf(text, sizeof text, "%.*g", DBL_DIG, weight);
    decimal_parse(span_of(text), &value);
    return value;
}

bool fxprof_weights_add_sum(struct fxprof_weights *w, uint32_t node, double sum)
{
    if (sum < 0) {
        diag_warn_loss(w->place, (struct loss){"treated a total weight of -# as 0", -sum},
                       "collapsed stacks cannot have negative weights");
        return true;
    }
    // What rounding takes from one weight goes to the next, so the total is kept.
    double exact = sum + w->carry;
    if (!(exact < 0x1p64))
        return diag_error(w->place, SUM_TOO_LARGE);
    if (w->header)
        return stack_tree_add_decimal(w->tree, node, decimal_of(sum), w->place);
    uint64_t whole = exact < 0.5 ? 0 : (uint64_t)(exact + 0.5);
    w->carry = exact - (double)whole;
    return stack_tree_add_decimal(w->tree, node, (struct decimal){whole}, w->place);
}

// Integers stay clear of doubles, which would lose their last digits.
bool fxprof_weights_add(struct fxprof_weights *w, uint32_t node, const json_t *cell)
{
    struct span digits = fxprof_document_digits(w->document, cell);
    uint64_t whole = (uint64_t)json_integer_value(cell);
    if (json_is_integer(cell) && w->scale == 1 &&
        (digits.size ? span_to_number(digits, &whole) : json_integer_value(cell) >= 0))
        return stack_tree_add_decimal(w->tree, node, (struct decimal){whole}, w->place);
    return fxprof_weights_add_sum(w, node, fxprof_weight(w, cell));
}
