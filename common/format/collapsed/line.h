// The one parser of a line of collapsed stacks.
//
//     # unit: 10ns
//     # a comment
//     main;Shop.total;malloc 12
//     [packer tid=11];shop/Cart.total 2.5
#ifndef FORMAT_COLLAPSED_LINE_H
#define FORMAT_COLLAPSED_LINE_H

#include "base/decimal.h"

#define COLLAPSED_UNIT_KEY "unit:"

enum collapsed_kind {
    COLLAPSED_COMMENT, // or a blank line
    COLLAPSED_UNIT,
    COLLAPSED_STACK,
    COLLAPSED_NO_STACK, // only a weight
    COLLAPSED_NO_WEIGHT,
};

// The spans point into the line.
struct collapsed_line {
    enum collapsed_kind kind;
    struct span stack; // the frames, with semicolons between
    struct span word;  // the unit; or the last word, which is the weight or should be
    struct decimal weight;
};

// `text` has no line end and no byte-order mark.
struct collapsed_line collapsed_line_parse(struct span text);

#endif
