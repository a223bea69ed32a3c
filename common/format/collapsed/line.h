// The one parser of a line of collapsed stacks.
//
//     # unit: 10 ns
//     # a comment
//     main;Shop.total;malloc 12
//     [packer tid=11];shop/Cart.total 2.5
#ifndef FORMAT_COLLAPSED_LINE_H
#define FORMAT_COLLAPSED_LINE_H

#include "base/text/decimal.h"

enum collapsed_kind {
    COLLAPSED_COMMENT, // or a blank line
    COLLAPSED_UNIT,
    COLLAPSED_EVENT,
    COLLAPSED_CAVEAT,
    COLLAPSED_COUNTS, // says that the stacks have two
    COLLAPSED_FILES,  // says that a function may have lines in several
    COLLAPSED_STACK,
    COLLAPSED_NO_STACK, // only a weight
    COLLAPSED_NO_WEIGHT,
};

// The spans point into the line. Only the fields of its kind mean anything.
struct collapsed_line {
    enum collapsed_kind kind;
    struct span stack; // the frames, with semicolons between
    struct decimal weight;
    struct span value; // of a unit or an event; of a caveat, all that header_take_caveat needs
};

// `text` has no line end and no byte-order mark.
struct collapsed_line collapsed_line_parse(struct span text);

static inline bool collapsed_is_header(enum collapsed_kind kind)
{
    return kind == COLLAPSED_UNIT || kind == COLLAPSED_EVENT || kind == COLLAPSED_CAVEAT ||
           kind == COLLAPSED_COUNTS || kind == COLLAPSED_FILES;
}

// Whether `c` can be in one of the two counts of a differential.
static inline bool collapsed_is_in_count(char c)
{
    return is_digit(c) || c == '.';
}

#endif
