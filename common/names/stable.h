// Names without what differs from one build or run of a program to the next. The one table of those
// parts is in stable.c.
//
//     tax [clone .part.0]                       tax
//     0x1a30 [libz.so.1]                        0x? [libz.so.1]
//     Shop$$Lambda$41/0x00007f12.run_[j]        Shop$$Lambda.run
//     JS:*tax /srv/shop/cart.js:3:14            JS:tax cart.js
#ifndef NAMES_STABLE_H
#define NAMES_STABLE_H

#include "base/text/buf.h"

// Adds the stable name. Returns the path that was part of `name`, which it points into, or nothing.
struct span name_add_stable(struct buf *out, struct span name);

// Adds the name less only the tier of a JIT compiler, and says whether it had one.
bool name_add_without_tier(struct buf *out, struct span name);

// Compilers number lambdas and anonymous classes through a function or a file, so adding one
// renames others. Adds the name with ? for those numbers, as in "lambda$main$?", and says whether
// it had any.
bool name_add_without_ordinals(struct buf *out, struct span name);

// A name less suffixes such as ".isra.0" at its end.
struct span name_without_clones(struct span name);

#endif
