// The numbers on a line of a callgrind body. Each reader takes a place in a line, and returns the
// place after what it read, or NULL. They are inline because they run for every line.
#ifndef FORMAT_CALLGRIND_NUMBERS_H
#define FORMAT_CALLGRIND_NUMBERS_H

#include "format/callgrind/run.h"

#define AT(p, text) (memcmp(p, text, sizeof(text) - 1) == 0)

enum { MOST_SAFE_DIGITS = 19 };

static inline const char *skip_blanks(const char *p)
{
    while (is_blank(*p))
        p++;
    return p;
}

// The start of the next line, if only blanks are left of this one.
static inline const char *end_of_line(const char *p)
{
    if (*p == '\n')
        return p + 1;
    while (is_blank(*p) || *p == '\r')
        p++;
    return *p == '\n' ? p + 1 : NULL;
}

// Hexadecimal, or so long that it may not fit.
__attribute__((cold)) static inline const char *read_rare_number(struct callgrind_run *run,
                                                                 const char *p, uint64_t *number)
{
    unsigned base = p[0] == '0' && p[1] == 'x' && hex_value(p[2]) >= 0 ? 16 : 10;
    wide_t value = 0;
    for (p += base == 16 ? 2 : 0; base == 16 ? hex_value(*p) >= 0 : is_digit(*p); p++)
        value = MIN(value * base + (unsigned)hex_value(*p), (wide_t)UINT64_MAX + 1);
    if (value > UINT64_MAX)
        callgrind_damage_note(&run->damage, &run->damage.overflows, 0);
    *number = (uint64_t)value;
    return p;
}

// `p` is at a digit. Wraps past MOST_SAFE_DIGITS.
static inline const char *read_digits(const char *p, uint64_t *number)
{
    uint64_t value = (unsigned char)*p++ - (unsigned)'0';
    for (unsigned digit; (digit = (unsigned char)*p - (unsigned)'0') <= 9; p++)
        value = value * 10 + digit;
    *number = value;
    return p;
}

// Decimal or hexadecimal. One that passes 64 bits is noted as an overflow.
static inline const char *read_number(struct callgrind_run *run, const char *p, uint64_t *number)
{
    if (!is_digit(*p))
        return NULL;
    const char *end = read_digits(p, number);
    return *end == 'x' || end - p > MOST_SAFE_DIGITS ? read_rare_number(run, p, number) : end;
}

// The rest of a line after "(", if it is just the id of a known name. Leaves `*name` alone if not.
static inline const char *read_known_id(const char *p, const struct callgrind_aliases *aliases,
                                        uint32_t *name)
{
    if (!is_digit(*p))
        return NULL;
    uint64_t id;
    const char *end = read_digits(p, &id);
    if (end - p > MOST_SAFE_DIGITS || !AT(end, ")\n") || id_table_get(&aliases->small, id) == NO_ID)
        return NULL;
    *name = aliases->small.at[id];
    return end + 2;
}

// `*position` holds what a relative one is relative to.
static inline const char *read_position(struct callgrind_run *run, const char *p,
                                        uint64_t *position)
{
    if (is_digit(*p))
        return read_number(run, p, position);
    if (*p == '*')
        return p + 1;
    uint64_t step;
    const char *end = *p == '+' || *p == '-' ? read_number(run, p + 1, &step) : NULL;
    if (end)
        *position += *p == '+' ? step : -step;
    return end;
}

// Passes the numbers that nothing here needs.
static inline const char *skip_numbers(const char *p)
{
    while (is_digit(*p) || *p == ' ')
        p++;
    if (*p == '\n')
        return p + 1;
    while (hex_value(*p) >= 0 || (*p && strchr(" \t+-*/x", *p)))
        p++;
    return end_of_line(p);
}

// `*line` holds what a relative position is relative to.
static inline const char *read_any_costs(struct callgrind_run *run, const char *p, uint64_t *line,
                                         uint64_t *cost)
{
    uint64_t unused = 0;
    bool negative = false;
    for (unsigned i = 0; i < run->part.positions; i++)
        if (!(p = read_position(run, i ? skip_blanks(p) : p,
                                i == run->part.line_position ? line : &unused)))
            return NULL;
    for (unsigned i = 0; i <= run->part.column; i++) {
        p = skip_blanks(p);
        negative = *p == '-';
        const char *after = read_number(run, p + negative, cost);
        if (!after) {
            *cost = 0;
            break;
        }
        p = after;
    }
    p = is_blank(*p) ? skip_numbers(p) : end_of_line(p);
    if (p && negative) {
        callgrind_damage_note(&run->damage, &run->damage.negative_costs, *cost);
        *cost = 0;
    }
    return p;
}

// The same for the usual line: a line number, and the first event, in decimal. NULL for any other.
static inline const char *read_usual_costs(const char *p, uint64_t *line, uint64_t *cost)
{
    const char *start = p;
    uint64_t position = *line, step;
    if (is_digit(*p)) {
        p = read_digits(p, &position);
    } else if (*p == '*') {
        p++;
    } else if ((*p == '+' || *p == '-') && is_digit(p[1])) {
        p = read_digits(p + 1, &step);
        position += *start == '+' ? step : -step;
    } else {
        return NULL;
    }
    if (*p != ' ' || !is_digit(p[1]))
        return NULL;
    p = read_digits(p + 1, cost);
    if (p - start > MOST_SAFE_DIGITS)
        return NULL;
    *line = position;
    if (AT(p, " 0\n")) // Xdebug's change of memory, mostly
        return p + 3;
    return *p == '\n' ? p + 1 : *p == ' ' ? skip_numbers(p + 1) : NULL;
}

#endif
