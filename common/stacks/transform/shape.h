// Rewrites that keep the total, and say nothing. Node ids may change.
#ifndef STACKS_TRANSFORM_SHAPE_H
#define STACKS_TRANSFORM_SHAPE_H

#include "stacks/tree.h"

// The frame that is to replace the one with this id. It may be added to the table for that.
typedef uint32_t frame_replacer(void *context, struct frames *frames, uint32_t id);

// Offers every frame to `replace`, and says whether any stack changed. Roots stay as they are.
bool stack_shape_replace(struct stack_tree *tree, frame_replacer *replace, void *context);

// Gives each function the name that `rename` makes of its own, which has a NUL after it. Those of
// one file and object that then have one name become one. Says whether any stack changed.
bool stack_shape_rename(struct stack_tree *tree, text_rewriter *rename, void *context);

// The same, but `rename` gets the whole label of a labelled frame.
bool stack_shape_relabel(struct stack_tree *tree, text_rewriter *rename, void *context);

// Takes the positions off all frames, labelled or not.
void stack_shape_merge_lines(struct stack_tree *tree);

// A label without a position says nothing of the file, so its frame could be any function of that
// name, and one function's lines are in several files where it has inlined code. This makes one
// function of all that share a name with such a frame.
void stack_shape_merge_namesakes(struct stack_tree *tree);

// Whether one function has positions in several files, so that a format which has only those files
// makes it several. Unless `all`, only labelled frames count.
bool stack_shape_mixes_files(const struct stack_tree *tree, bool all);

// For a tree that has been read from such a format: makes one function, without a file, of all that
// share a name.
void stack_shape_merge_files(struct stack_tree *tree);

// For each node, the same node of the tree as views show it, with threads merged and only labelled
// positions kept. `shown` is an empty tree, and gets just those nodes. The caller frees the array.
uint32_t *stack_shape_shown_nodes(struct stack_tree *tree, struct stack_tree *shown);

// For each node, a number that it shares with those whose stacks differ only in threads and
// positions. It is less than the count of nodes, and 0 for a thread. The caller frees the array.
uint32_t *stack_shape_number_by_function(const struct stack_tree *tree);

// Shortens the stacks of more than `most` frames, which is at least 3, to both their ends with
// "[...]" between. A thread does not count. Returns how many they were.
uint64_t stack_shape_shorten(struct stack_tree *tree, uint64_t most, enum stack_threads threads);

struct stack_folding {
    uint32_t frames; // that were folded
    uint64_t self;   // their weight
};

// Leaves at most `most` distinct frames besides threads, by folding the lightest into "[other]".
struct stack_folding stack_shape_fold(struct stack_tree *tree, uint32_t most,
                                      enum stack_threads threads);

#endif
