// The way back from a label to a frame, for text that has only labels: collapsed stacks, a
// snapshot's methods, and a label that the user has edited.
#ifndef STACKS_LABEL_H
#define STACKS_LABEL_H

#include "stacks/frame.h"

// The labelled frame that has just this label. Its spans point into that.
struct frame label_parse(struct span label);

// The id of that frame, for a label that is this id among the strings of `frames`.
uint32_t label_add(struct frames *frames, uint32_t label);

// Reads a position as other profilers spell it, and says whether there is one. The frame then has
// the function's name and the position, and is not labelled. Its spans point into the label.
//
//     com/shop/Cart.tax:4_[j]     async-profiler, which names no file
//     block in tax - shop.rb:4    rbspy
//     tax (shop.js:3:14)          V8 and Gecko, with a column
//
// A frame's own label could not be made again from those parts, so only a view by line asks.
bool label_parse_foreign(struct span label, struct frame *frame);

#endif
