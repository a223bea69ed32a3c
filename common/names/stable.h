// Names without what differs from one build or run of a program to the next. The one table of those
// parts is in stable.c.
//
//     tax [clone .part.0]                       tax
//     0x1a30 [libz.so.1]                        0x? [libz.so.1]
//     Shop$$Lambda$41/0x00007f12.run_[j]        Shop$$Lambda.run
//     JS:*tax /srv/shop/cart.js:3:14            JS:tax cart.js
#ifndef NAMES_STABLE_H
#define NAMES_STABLE_H

#include <limits.h>

#include "base/text/buf.h"

enum name_part_kind { NAME_VARYING, NAME_TIER, NAME_ORDINAL, NAME_PART_KINDS };

// An index of the table, as sets of its rows. It starts zeroed, and is made at its first use.
struct name_rules {
    uint64_t by_kind[NAME_PART_KINDS], by_first[UCHAR_MAX + 1], by_second[UCHAR_MAX + 1];
};

// Adds the stable name. Returns the path that was part of `name`, which it points into, or nothing.
struct span name_stabilize(struct name_rules *rules, struct span name, struct buf *out);

// A text_rewriter for a struct name_rules, which takes out only the tier of a JIT compiler.
bool name_drop_tier(void *context, struct span name, struct buf *out);

// Compilers number lambdas and anonymous classes through a function or a file, so adding one
// renames others. Adds the name with ? for those numbers, as in "lambda$main$?".
void name_drop_ordinals(struct name_rules *rules, struct span name, struct buf *out);

// A name less suffixes such as ".isra.0" at its end.
struct span name_without_clones(struct span name);

#endif
