#include "base/text/decimal.h"

#include <assert.h>
#include <inttypes.h>

#include "base/mem.h"

// Far past what 64 bits can hold, and far from overflowing an int.
enum { MOST_EXPONENT = 9999 };

// Once `*full`, further digits only move the point. The first that does not fit rounds the number,
// so that 2^64 does not pass for a little less.
static void append_digits(struct decimal *number, struct span digits, bool after_point, bool *full)
{
    for (size_t i = 0; i < digits.size; i++) {
        unsigned digit = (unsigned)(digits.data[i] - '0');
        wide_t longer = (wide_t)number->digits * 10 + digit;
        if (!*full && longer <= UINT64_MAX) {
            number->digits = (uint64_t)longer;
        } else if (!*full) {
            *full = true;
            if (!add_checked(&number->digits, digit >= 5))
                *number = (struct decimal){UINT64_MAX / 10 + 1, number->exponent + 1};
        }
        number->exponent += *full - after_point;
    }
}

static void drop_zeros(struct decimal *number)
{
    for (; number->exponent < 0 && number->digits % 10 == 0; number->exponent++)
        number->digits /= 10;
}

bool decimal_parse(struct span text, struct decimal *number)
{
    *number = (struct decimal){0};
    struct span whole = span_skip_while(&text, is_digit), fraction = {0};
    if (span_skip(&text, "."))
        fraction = span_skip_while(&text, is_digit);
    bool full = false;
    append_digits(number, whole, false, &full);
    append_digits(number, fraction, true, &full);
    if (span_skip(&text, "e") || span_skip(&text, "E")) {
        bool negative = !span_skip(&text, "+") && span_skip(&text, "-");
        if (!span_is_digits(text))
            return false;
        uint64_t exponent = MOST_EXPONENT;
        span_to_number(text, &exponent);
        number->exponent += (negative ? -1 : 1) * (int)MIN(exponent, MOST_EXPONENT);
    } else if (text.size) {
        return false;
    }
    drop_zeros(number);
    return whole.size + fraction.size > 0;
}

wide_t decimal_in_units(struct decimal number, unsigned decimals)
{
    int exponent = number.exponent + (int)decimals;
    if (exponent == 0 || number.digits == 0)
        return number.digits;
    if (exponent > 0)
        return exponent > 19 ? ~(wide_t)0 >> 1 : number.digits * power_of_ten((unsigned)exponent);
    struct scaler scaler = scaler_make(1, power_of_ten((unsigned)MIN(-exponent, 20)));
    return MAX(scaler_once(&scaler, number.digits), 1);
}

struct decimal decimal_multiply(struct decimal number, uint64_t factor)
{
    struct scaler scaler = scaler_make(factor, 1);
    for (; scaler_once(&scaler, number.digits) > UINT64_MAX; number.exponent++)
        scaler = scaler_make(factor, scaler.divisor * 10);
    number.digits = (uint64_t)scaler_once(&scaler, number.digits);
    drop_zeros(&number);
    return number;
}

long double decimal_approximate(struct decimal number)
{
    long double scale = 1;
    for (int i = abs(number.exponent); i > 0 && number.digits; i--)
        scale *= 10;
    return number.exponent < 0 ? number.digits / scale : number.digits * scale;
}

void decimal_add(struct buf *out, uint64_t units, unsigned decimals)
{
    assert(decimals <= DECIMAL_MOST_PLACES);
    for (; decimals > 0 && units % 10 == 0; decimals--)
        units /= 10;
    uint64_t one = (uint64_t)power_of_ten(decimals);
    if (decimals)
        buf_printf(out, "%" PRIu64 ".%0*" PRIu64, units / one, (int)decimals, units % one);
    else
        buf_add_number(out, units);
}
