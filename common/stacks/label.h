// The way back from a label to a frame, for text that has only labels: collapsed stacks, a
// snapshot's methods, and a label that the user has edited.
#ifndef STACKS_LABEL_H
#define STACKS_LABEL_H

#include "stacks/frame.h"

// The labelled frame that has just this label. Its spans point into that.
struct frame label_parse(struct span label);

// The id of that frame, for a label that is this id among the strings of `frames`.
uint32_t label_add(struct frames *frames, uint32_t label);

#endif
