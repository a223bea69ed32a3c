// Which frames of a long chain of calls are worth showing.
//
// A landmark is a function that runs nowhere but here, called by one that runs all over, as a
// handler is by its dispatcher. That is where a chain shows what it is for.
#ifndef SUMMARY_LANDMARK_H
#define SUMMARY_LANDMARK_H

#include "stacks/tree.h"

// Follows a walk of the tree.
struct landmarks {
    const struct stack_tree *tree;
    const uint64_t *totals;
    uint32_t *word_of; // by frame, an id of the first word of its label
    uint32_t *on_path; // by word, how often
    double *through;   // by frame, the cost of all its nodes
};

// `totals` is from stack_tree_totals. Both must outlive the result, which landmarks_free frees.
struct landmarks landmarks_make(const struct stack_tree *tree, const uint64_t *totals);

// Returns the prominence of the node, from -1 to 1.
double landmarks_enter(struct landmarks *landmarks, uint32_t node);

// Each node that was entered is left, after its callees.
void landmarks_leave(struct landmarks *landmarks, uint32_t node);

void landmarks_free(struct landmarks *landmarks);

// Both ends, and two more.
enum { LANDMARKS_IN_CHAIN = 4 };

// Takes the prominences of a chain of at least two nodes. Sets `shown` to the places of its ends
// and its landmarks, innermost first, and returns how many they are.
size_t landmarks_choose(const double *chain, size_t length, size_t shown[LANDMARKS_IN_CHAIN]);

#endif
