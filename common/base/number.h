// Arithmetic on costs that neither wraps nor loses the total.
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 wide_t;

// The message for a sum that does not fit.
#define SUM_TOO_LARGE "the costs exceed the limit of 2^64 - 1; split the profile or scale it down"

// Adds to `sum`. Fails, in silence and changing nothing, if the result does not fit.
static inline bool add_checked(uint64_t *sum, uint64_t more)
{
    if (more > UINT64_MAX - *sum)
        return false;
    *sum += more;
    return true;
}

// For sums that are only compared or capped, such as the costs of recursive calls.
static inline uint64_t add_saturating(uint64_t a, uint64_t b)
{
    return b > UINT64_MAX - a ? UINT64_MAX : a + b;
}

static inline uint64_t multiply_saturating(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

// -1, 0 or 1, for qsort.
static inline int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static inline uint64_t greatest_common_divisor(uint64_t a, uint64_t b)
{
    while (b) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

// 10 to a power of at most 38.
static inline wide_t power_of_ten(unsigned exponent)
{
    wide_t power = 1;
    while (exponent--)
        power *= 10;
    return power;
}

// A share is a percentage with this many decimals.
enum { SHARE_DECIMALS = 6, SHARE_PERCENT = 1000000, SHARE_WHOLE = 100 * SHARE_PERCENT };

// The least cost that is not under a share of `total`. The share is at most the whole.
static inline uint64_t share_at_least(uint64_t total, uint64_t share)
{
    return (uint64_t)(((wide_t)total * share + SHARE_WHOLE - 1) / SHARE_WHOLE);
}

// To the nearest whole, for a message. The part is at most the total, which may be 0.
static inline unsigned whole_percent(uint64_t part, uint64_t total)
{
    return total ? (unsigned)((double)part / (double)total * 100 + 0.5) : 0;
}

// Scales a series by a fraction. What rounding takes from one value goes to the next, so the
// results add up to the scaled sum. The caller sees that they fit.
struct scaler {
    uint64_t multiplier;
    wide_t divisor, carry;
};

static inline struct scaler scaler_make(uint64_t multiplier, wide_t divisor)
{
    return (struct scaler){multiplier, divisor, divisor / 2};
}

// One value on its own, rounded to the nearest.
static inline wide_t scaler_once(const struct scaler *scaler, uint64_t value)
{
    return ((wide_t)value * scaler->multiplier + scaler->divisor / 2) / scaler->divisor;
}

// The next value of the series.
static inline uint64_t scaler_next(struct scaler *scaler, uint64_t value)
{
    if (value == 0 || scaler->divisor == 1)
        return value * scaler->multiplier;
    wide_t exact = (wide_t)value * scaler->multiplier + scaler->carry;
    scaler->carry = exact % scaler->divisor;
    return (uint64_t)(exact / scaler->divisor);
}

// For a search by halves over many powers of two: halfway in the number of bits while those differ
// much, and then in value.
static inline uint64_t number_between(uint64_t low, uint64_t high)
{
    int bits_apart = __builtin_clzll(low | 1) - __builtin_clzll(high);
    return bits_apart > 1 ? high >> bits_apart / 2 : low + (high - low) / 2;
}

#endif
