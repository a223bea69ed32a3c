// Labels without what differs from one build or run of a program to the next:
//
//     tax.llvm.9911            tax
//     tax [clone .part.0]      tax
//     tax (/tmp/a/shop.c:12)   tax
//     0x1a30 [libz.so.1]       0x? [libz.so.1]
//     [shop pid=7 tid=11]      [shop]
#ifndef STACKS_TRANSFORM_STABLE_H
#define STACKS_TRANSFORM_STABLE_H

#include "stacks/tree.h"

// Gives each frame such a label, and merges the stacks that meet.
void stack_stable_rename(struct stack_tree *tree);

// A name less suffixes such as ".isra.0" at its end.
struct span stack_stable_without_clones(struct span name);

#endif
