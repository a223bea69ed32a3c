// Numbers such as 2.5 and 1e3, without the rounding of binary fractions.
#ifndef BASE_TEXT_DECIMAL_H
#define BASE_TEXT_DECIMAL_H

#include "base/number.h"
#include "base/text/buf.h"

// More would leave no room in 64 bits for a whole part.
enum { DECIMAL_MOST_PLACES = 18 };

// digits x 10^exponent. The exponent is negative only as far as it must be.
struct decimal {
    uint64_t digits;
    int exponent;
};

// Reads all of `text`, which has no sign. It is rounded to the digits that 64 bits hold. False, in
// silence, on anything else.
bool decimal_parse(struct span text, struct decimal *number);

// The number in units of 10^-decimals, or more than 64 bits if it does not fit. It never rounds to
// nothing.
wide_t decimal_in_units(struct decimal number, unsigned decimals);

// Rounded to the digits that 64 bits hold.
struct decimal decimal_multiply(struct decimal number, uint64_t factor);

// For messages.
long double decimal_approximate(struct decimal number);

// Adds a number that is in units of 10^-decimals, with no zero at the end of its fraction.
void decimal_add(struct buf *out, uint64_t units, unsigned decimals);

#endif
