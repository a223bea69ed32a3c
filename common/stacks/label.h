// The way back from a label to a frame, for text that has only labels: collapsed stacks, a
// snapshot's methods, and a label that the user has edited.
#ifndef STACKS_LABEL_H
#define STACKS_LABEL_H

#include "stacks/frame.h"

// The labelled frame that has just this label. Its spans point into that.
struct frame label_parse(struct span label);

#endif
