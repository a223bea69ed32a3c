// Names without what differs from one build or run of a program to the next:
//
//     tax.llvm.9911            tax
//     tax [clone .part.0]      tax
//     0x1a30 [libz.so.1]       0x? [libz.so.1]
//     [shop pid=7 tid=11]      [shop]
#ifndef NAMES_STABLE_H
#define NAMES_STABLE_H

#include "base/text/buf.h"

// A text_rewriter that needs no context. A NUL follows the name sooner or later.
bool name_stabilize(void *unused, struct span name, struct buf *out);

// A name less suffixes such as ".isra.0" at its end.
struct span name_without_clones(struct span name);

#endif
