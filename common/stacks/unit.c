#include "stacks/unit.h"

#include "base/mem.h"
#include "base/text/decimal.h"
#include "base/text/size.h"

struct time_unit {
    const char *name;
    uint64_t nanoseconds;
};

// The largest first. The two micro signs look alike, and both get typed.
static const struct time_unit symbols[] = {{"s", 1000000000}, {"ms", 1000000},   {"us", 1000},
                                           {"\u00b5s", 1000}, {"\u03bcs", 1000}, {"ns", 1}};

// Each may have a plural.
static const struct time_unit words[] = {
    {"hour", 3600000000000}, {"hr", 3600000000000}, {"minute", 60000000000},  {"min", 60000000000},
    {"second", 1000000000},  {"sec", 1000000000},   {"millisecond", 1000000}, {"msec", 1000000},
    {"microsecond", 1000},   {"usec", 1000},        {"nanosecond", 1},        {"nsec", 1}};

static uint64_t look_up(struct span name, const struct time_unit *table, size_t count,
                        bool (*matches)(struct span, struct span))
{
    for (size_t i = 0; i < count; i++)
        if (matches(name, span_of(table[i].name)))
            return table[i].nanoseconds;
    return 0;
}

// Also what a mistaken number holds, so that "-1ms" and "2,5ms" do not pass for names.
static bool is_in_count(char c)
{
    return is_digit(c) || is_blank(c) || c == '.' || c == ',' || c == '-' || c == '+';
}

// Takes a number such as "10", "2.5 " or "1e3" off the front.
static struct span skip_count(struct span *text)
{
    const char *start = text->data;
    bool has_digits = span_skip_while(text, is_in_count).size > 0;
    struct span exponent = *text;
    if (has_digits && span_skip(&exponent, "e") && span_skip_while(&exponent, is_in_count).size)
        *text = exponent;
    return span_trim(span_between(start, text->data));
}

// 0 unless that comes to whole nanoseconds in 64 bits.
static uint64_t multiply(struct span count, uint64_t nanoseconds)
{
    struct decimal number = {1};
    if (count.size && !decimal_parse(count, &number))
        return 0;
    number = decimal_multiply(number, nanoseconds);
    wide_t whole = decimal_in_units(number, 0);
    return number.exponent < 0 || whole > UINT64_MAX ? 0 : (uint64_t)whole;
}

enum heap_event unit_find_heap_event(struct span name)
{
    enum heap_event event = 0;
    while (event < HEAP_EVENT_COUNT && !span_is(name, heap_event_name(event)))
        event++;
    return event;
}

uint64_t unit_parse_duration(struct span text)
{
    struct span count = skip_count(&text);
    return multiply(count, look_up(text, symbols, COUNT_OF(symbols), span_equal));
}

struct unit unit_parse(struct span text)
{
    text = span_trim(text);
    struct span name = text, count = skip_count(&name);
    uint64_t step = look_up(name, symbols, COUNT_OF(symbols), span_equal_any_case);
    if (!step) {
        name.size -= span_ends(name, "s") || span_ends(name, "S");
        step = look_up(name, words, COUNT_OF(words), span_equal_any_case);
    }
    if (!step)
        return (struct unit){0, text};
    return (struct unit){multiply(count, step), span_head(text, count.size ? 0 : text.size)};
}

struct unit unit_of_option(const char *text, bool for_times)
{
    if (!text)
        return (struct unit){0};
    struct span rest = span_trim(span_of(text));
    struct unit unit = unit_parse(rest);
    bool impossible = rest.size && !unit_is_known(unit);
    bool doubtful = !unit.nanoseconds && (rest.size == 0 || skip_count(&rest).size);
    if (impossible || (for_times && doubtful))
        diag_exit(EXIT_USAGE,
                  "--unit takes a time such as ms, us or 10ns, or a name such as bytes, not '%s'",
                  text);
    return unit;
}

static const struct time_unit *largest_within(uint64_t nanoseconds)
{
    const struct time_unit *symbol = symbols;
    while (nanoseconds % symbol->nanoseconds)
        symbol++;
    return symbol;
}

struct unit_multiple unit_as_multiple(struct unit unit)
{
    if (!unit.nanoseconds)
        return (struct unit_multiple){1, unit.name};
    const struct time_unit *symbol = largest_within(unit.nanoseconds);
    return (struct unit_multiple){unit.nanoseconds / symbol->nanoseconds, span_of(symbol->name)};
}

void unit_add_duration(struct buf *out, uint64_t nanoseconds)
{
    struct unit_multiple time = unit_as_multiple((struct unit){nanoseconds});
    buf_add_number(out, time.count);
    buf_add(out, time.of);
}

void unit_add(struct buf *out, struct unit unit)
{
    struct unit_multiple multiple = unit_as_multiple(unit);
    if (multiple.count == 1)
        buf_add_one_line(out, multiple.of);
    else
        unit_add_duration(out, unit.nanoseconds);
}

// In whole numbers, so that the flame graph's script can round to the same digits.
static void add_time(struct buf *out, uint64_t cost, struct unit_scale scale)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    wide_t time = (wide_t)cost * scale.nanoseconds, one = power_of_ten(scale.decimals);
    if (time < 1000 * one - one / 2) {
        buf_printf(out, "%u ns", (unsigned)((time + one / 2) / one));
        return;
    }
    size_t unit = 1;
    wide_t step = one * 10, hundredths;
    while ((hundredths = time / step + (time % step >= step / 2)) >= 100000 &&
           unit + 1 < COUNT_OF(units)) {
        unit++;
        step *= 1000;
    }
    wide_t whole = hundredths / 100;
    buf_printf(out, "%.0f.%02u %s", (double)whole, (unsigned)(hundredths % 100), units[unit]);
}

void unit_add_amount(struct buf *out, uint64_t cost, struct unit_scale scale)
{
    if (scale.nanoseconds)
        add_time(out, cost, scale);
    else if (scale.is_bytes)
        size_add(out, cost, scale.decimals);
    else
        decimal_add(out, cost, scale.decimals);
}
