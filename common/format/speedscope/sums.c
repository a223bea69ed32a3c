#include "format/speedscope/sums.h"

#include "format/columns.h"

#define ONE ((wide_t)JSON_FIXED_ONE)

// The event of the unit "none".
#define PLAIN_EVENT "weight"

static const struct speedscope_unit {
    const char *name, *event;
    uint64_t nanoseconds;
} units[] = {
    {"seconds", EVENT_TIME, 1000000000},
    {"milliseconds", EVENT_TIME, 1000000},
    {"microseconds", EVENT_TIME, 1000},
    {"nanoseconds", EVENT_TIME, 1},
    {"bytes", UNIT_BYTES},
    {"none", PLAIN_EVENT},
    {"", PLAIN_EVENT},
};

bool speedscope_sums_begin(struct speedscope_sums *sums, struct span unit, struct place place)
{
    const struct speedscope_unit *own = units;
    while (!span_is(unit, own->name))
        if (++own == units + COUNT_OF(units))
            return diag_error(
                place,
                "'%.*s' is not a unit of speedscope's format; change it to \"none\" in the file",
                SPAN_SHOW(unit));
    size_t i = 0;
    while (i < sums->count && strcmp(sums->columns[i].name, own->event) != 0)
        i++;
    if (i == sums->count)
        sums->columns[sums->count++] = (struct speedscope_column){own->event, own->nanoseconds};
    sums->current = &sums->columns[i];
    sums->current->nanoseconds = MIN(sums->current->nanoseconds, own->nanoseconds);
    sums->factor = MAX(own->nanoseconds, 1);
    return true;
}

bool speedscope_sums_add(struct speedscope_sums *sums, uint32_t node, wide_t weight,
                         struct place place)
{
    struct speedscope_column *column = sums->current;
    if (__builtin_mul_overflow(weight, (wide_t)sums->factor, &weight) ||
        weight > UINT64_MAX * ONE - column->total)
        return diag_error(place, SUM_TOO_LARGE);
    column->total += weight;
    // Nodes that earlier inputs have made must not cost memory here.
    uint32_t id = idmap_add(&column->by_node, (struct idmap_key){0, node}, column->sums.count);
    if (id == column->sums.count)
        VEC_PUSH(column->sums, (struct speedscope_sum){0, node});
    column->sums.at[id].value += weight;
    return true;
}

// Turns the values into whole nanoseconds, and returns the longest unit that they are whole in.
// What rounding takes from one goes to the next, so the total is kept.
static struct unit round_times(struct speedscope_column *column)
{
    uint64_t unit = column->nanoseconds;
    wide_t carry = ONE / 2;
    for (size_t i = 0; i < column->sums.count; i++) {
        wide_t *value = &column->sums.at[i].value, exact = *value + carry;
        *value = exact / ONE;
        carry = exact - *value * ONE;
        while ((uint64_t)*value % unit)
            unit /= 1000;
    }
    return (struct unit){unit};
}

static struct decimal decimal_of(wide_t value)
{
    if (value % ONE == 0)
        return (struct decimal){(uint64_t)(value / ONE)};
    int exponent = -JSON_FIXED_PLACES;
    for (; exponent < 0 && (value > UINT64_MAX || value % 10 == 0); exponent++)
        value /= 10;
    return (struct decimal){(uint64_t)value, exponent};
}

static bool add_column(const struct speedscope_column *column, struct event *event,
                       struct place place)
{
    for (size_t i = 0; i < column->sums.count; i++) {
        struct speedscope_sum sum = column->sums.at[i];
        struct decimal value = column->nanoseconds
                                   ? (struct decimal){(uint64_t)sum.value / event->unit.nanoseconds}
                                   : decimal_of(sum.value);
        if (!event_add_decimal(event, sum.node, value, place))
            return false;
    }
    return true;
}

bool speedscope_sums_commit(struct speedscope_sums *sums, const struct reading *reading,
                            struct place place)
{
    struct column columns[SPEEDSCOPE_KINDS];
    size_t usual = 0;
    for (size_t i = sums->count; i-- > 0;) {
        struct speedscope_column *own = &sums->columns[i];
        columns[i] = (struct column){span_of(own->name)};
        if (own->nanoseconds)
            columns[i].unit = round_times(own);
        else if (span_is(columns[i].name, UNIT_BYTES))
            columns[i].unit = unit_named(UNIT_BYTES);
        usual = own->total ? i : usual;
    }
    if (sums->count && !columns_choose(reading, columns, sums->count, usual, place))
        return false;
    for (size_t i = 0; i < sums->count; i++) {
        const struct speedscope_column *own = &sums->columns[i];
        if (columns[i].event != SPAN_NONE) {
            if (!add_column(own, &reading->tree->events.at[columns[i].event], place))
                return false;
        } else if (own->total && !reading->options->event) {
            diag_note("%s: left out the profiles that count %s; to see them, use --event %s",
                      place.file, own->name, own->name);
        }
    }
    return true;
}

void speedscope_sums_free(struct speedscope_sums *sums)
{
    for (size_t i = 0; i < sums->count; i++) {
        free(sums->columns[i].sums.at);
        idmap_free(&sums->columns[i].by_node);
    }
}
