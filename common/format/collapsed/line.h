// The one parser of a line of collapsed stacks.
//
//     # unit: 10ns
//     # a comment
//     main;Shop.total;malloc 12
//     [packer tid=11];shop/Cart.total 2.5
#ifndef FORMAT_COLLAPSED_LINE_H
#define FORMAT_COLLAPSED_LINE_H

#include "base/text/decimal.h"

#define COLLAPSED_UNIT_KEY "unit"

enum collapsed_kind {
    COLLAPSED_COMMENT, // or a blank line
    COLLAPSED_UNIT,
    COLLAPSED_STACK,
    COLLAPSED_NO_STACK, // only a weight
    COLLAPSED_NO_WEIGHT,
};

// The spans point into the line. Only the fields of its kind mean anything.
struct collapsed_line {
    enum collapsed_kind kind;
    struct span stack; // the frames, with semicolons between
    struct decimal weight;
    struct span unit;
};

// `text` has no line end and no byte-order mark.
struct collapsed_line collapsed_line_parse(struct span text);

// Whether `c` can be in one of the two counts of a differential.
static inline bool collapsed_is_in_count(char c)
{
    return is_digit(c) || c == '.';
}

#endif
