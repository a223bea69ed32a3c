// The one parser of a line of collapsed stacks.
//
//     # a comment
//     main;Shop.total;malloc 12
//     [packer tid=11];shop/Cart.total 2.5
#ifndef FORMAT_COLLAPSED_LINE_H
#define FORMAT_COLLAPSED_LINE_H

#include "base/decimal.h"

enum collapsed_kind {
    COLLAPSED_COMMENT, // or a blank line
    COLLAPSED_STACK,
    COLLAPSED_NO_STACK, // only a weight
    COLLAPSED_NO_WEIGHT,
};

// The spans point into the line.
struct collapsed_line {
    enum collapsed_kind kind;
    struct span stack; // the frames, with semicolons between
    struct span word;  // the last, which is the weight or should have been
    struct decimal weight;
};

// `text` has no line end and no byte-order mark.
struct collapsed_line collapsed_line_parse(struct span text);

#endif
