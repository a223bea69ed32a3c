#include "stacks/event.h"

static void rescale(struct event *event, uint64_t multiplier, uint64_t divisor)
{
    struct scaler scaler = scaler_make(multiplier, divisor);
    event->total = (uint64_t)scaler_once(&scaler, event->total);
    for (size_t node = 0; node < event->values.count; node++)
        event->values.at[node] = scaler_next(&scaler, event->values.at[node]);
}

static void drop_decimal(struct event *event)
{
    rescale(event, 1, 10);
    event->decimals--;
}

static bool can_add_decimal(const struct event *event)
{
    return event->decimals < DECIMAL_MOST_PLACES && event->total <= UINT64_MAX / 10;
}

static void add_decimal(struct event *event)
{
    rescale(event, 10, 1);
    event->decimals++;
}

bool event_add_decimal(struct event *event, size_t node, struct decimal value, struct place place)
{
    while (value.exponent + (int)event->decimals < 0 && can_add_decimal(event))
        add_decimal(event);
    while (event->decimals > 0 &&
           decimal_in_units(value, event->decimals) + event->total > UINT64_MAX)
        drop_decimal(event);
    wide_t units = decimal_in_units(value, event->decimals);
    if (units > UINT64_MAX)
        return diag_error(place, SUM_TOO_LARGE);
    return event_add(event, node, (uint64_t)units, place);
}

// Changes to a time that is `factor` times as short.
static bool refine_unit(struct event *event, uint64_t factor, struct place place)
{
    event->unit = (struct unit){event->unit.nanoseconds / factor};
    for (; event->decimals > 0 && factor % 10 == 0; factor /= 10)
        event->decimals--;
    while (event->decimals > 0 && event->total > UINT64_MAX / factor)
        drop_decimal(event);
    if (event->total > UINT64_MAX / factor)
        return diag_error(place, SUM_TOO_LARGE);
    rescale(event, factor, 1);
    return true;
}

static bool adds_up(const struct event *event, struct span name, struct unit unit)
{
    if (event->unit.nanoseconds && unit.nanoseconds)
        return true;
    return (!unit_is_known(event->unit) || !unit_is_known(unit) || unit_equal(event->unit, unit)) &&
           (!event->name.size || !name.size || span_equal(buf_span(&event->name), name));
}

// Such as "Ir" or "alloc_space in bytes". The caller frees it.
static struct buf describe(struct span name, struct unit unit)
{
    struct buf text = {0};
    if (name.size && !span_equal(name, unit.name))
        buf_printf(&text, "%.*s%s", SPAN_SHOW(name), unit_is_known(unit) ? " in " : "");
    unit_add(&text, unit);
    return text;
}

void event_set_unit(struct event *event, struct unit unit)
{
    buf_set(&event->unit_name, unit.name);
    event->unit = (struct unit){unit.nanoseconds, buf_span(&event->unit_name)};
}

// The two add up.
static bool join(struct event *event, struct span name, struct unit unit, struct place place)
{
    if (name.size && !span_equal(buf_span(&event->name), name))
        buf_set(&event->name, event->name.size ? span_of(EVENT_TIME) : name);
    if (!unit_is_known(event->unit))
        event_set_unit(event, unit);
    uint64_t own = event->unit.nanoseconds;
    uint64_t factor = unit.nanoseconds ? own / greatest_common_divisor(own, unit.nanoseconds) : 1;
    return factor == 1 || refine_unit(event, factor, place);
}

bool event_use(struct event *event, struct span name, struct unit unit, struct place place)
{
    event->inputs++;
    if (adds_up(event, name, unit))
        return join(event, name, unit, place);
    struct buf later = describe(name, unit),
               earlier = describe(buf_span(&event->name), event->unit);
    diag_print_error(
        place,
        "cannot add different kinds of cost: %s here, but %s earlier; process them separately",
        buf_string(&later), buf_string(&earlier));
    buf_free(&later);
    buf_free(&earlier);
    return false;
}

static bool check_alike(struct event *const events[2], const char *const names[2])
{
    struct buf texts[2];
    for (int i = 0; i < 2; i++)
        texts[i] = describe(buf_span(&events[i]->name), events[i]->unit);
    bool ok = adds_up(events[0], buf_span(&events[1]->name), events[1]->unit);
    int known = unit_is_known(events[1]->unit);
    if (!ok)
        diag_print_error(NOWHERE,
                         "%s counts %s and %s counts %s, which cannot be added or compared",
                         names[0], buf_string(&texts[0]), names[1], buf_string(&texts[1]));
    else if (unit_is_known(events[0]->unit) != known)
        diag_warn(NOWHERE, "%s counts %s, but %s has no unit; keep its header, or give --unit",
                  names[known], buf_string(&texts[known]), names[!known]);
    buf_free(&texts[0]);
    buf_free(&texts[1]);
    return ok;
}

bool event_match(struct event *const events[2], const char *const names[2])
{
    if (!check_alike(events, names))
        return false;
    for (int i = 0; i < 2; i++)
        if (!join(events[i], buf_span(&events[!i]->name), events[!i]->unit,
                  (struct place){names[i]}))
            return false;
    while (events[0]->decimals != events[1]->decimals) {
        int finer = events[1]->decimals > events[0]->decimals;
        if (can_add_decimal(events[!finer]))
            add_decimal(events[!finer]);
        else
            drop_decimal(events[finer]);
    }
    return true;
}

void event_add_title(struct buf *out, const struct event *event)
{
    if (event->name.size)
        buf_add_one_line(out, buf_span(&event->name));
    else
        unit_add(out, event->unit);
}

void event_list_title(const struct event *event, struct intern *titles)
{
    struct buf title = {0};
    event_add_title(&title, event);
    if (title.size)
        intern_add(titles, buf_span(&title));
    buf_free(&title);
}

struct event event_copy_empty(const struct event *event)
{
    struct event copy = {.decimals = event->decimals, .inputs = event->inputs};
    buf_set(&copy.name, buf_span(&event->name));
    event_set_unit(&copy, event->unit);
    return copy;
}

void event_free(struct event *event)
{
    buf_free(&event->name);
    buf_free(&event->unit_name);
    free(event->values.at);
}

bool event_is_exact(const struct event *event, const struct scaler *scaler)
{
    for (size_t node = 0; node < event->values.count; node++)
        if ((wide_t)event->values.at[node] * scaler->multiplier % scaler->divisor)
            return false;
    return true;
}

struct scaler event_fit(const struct event *event, uint64_t nanoseconds, struct time_field field,
                        int *shift)
{
    // A value is nanoseconds / 10^natural in the field's unit.
    unsigned natural = field.exponent + event->decimals;
    for (; natural > 0 && nanoseconds % 10 == 0; natural--)
        nanoseconds /= 10;
    unsigned exponent = natural;
    struct scaler scaler = scaler_make(nanoseconds, power_of_ten(exponent));
    while (scaler_once(&scaler, event->total) < field.least && !event_is_exact(event, &scaler))
        scaler = scaler_make(nanoseconds, power_of_ten(--exponent));
    while (scaler_once(&scaler, event->total) > field.most)
        scaler = scaler_make(nanoseconds, power_of_ten(++exponent));
    *shift = (int)natural - (int)exponent;
    return scaler;
}
