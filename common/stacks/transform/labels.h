// Decides what people see of a tree's threads and positions. Node ids may change.
#ifndef STACKS_TRANSFORM_LABELS_H
#define STACKS_TRANSFORM_LABELS_H

#include "stacks/tree.h"

struct label_options {
    bool threads;   // begin each stack with a frame for its thread
    bool processes; // or for its process; with both, one frame names both
    bool files;     // end each frame with its function's file and first line
    bool lines;     // or with its own position, where it has one
};

// Turns each thread's root into a first frame, as far as the options ask for one, and merges the
// rest. With `replaces_command`, a thread takes the place of a command's frame beneath it.
void stack_labels_show_threads(struct stack_tree *tree, struct label_options options,
                               bool replaces_command);

// Leaves one frame for each label, after showing threads so. `escape` has the last word on
// each label.
void stack_labels_flatten(struct stack_tree *tree, struct label_options options,
                          text_rewriter *escape, void *context);

#endif
