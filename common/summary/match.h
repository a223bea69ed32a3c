// Says which functions of two builds are the same. Within a family of names:
//
//  1. Functions of one name pair up by the ends of their paths, the longest first. So the folder of
//     a checkout does not matter.
//  2. If that leaves one of a name on each side, it has moved to another file.
//  3. If those that are left cannot be told apart, the whole family counts as one function. That is
//     so where one side lacks the files, or where lambdas have been numbered anew.
//
// All others are gone or new.
#ifndef SUMMARY_MATCH_H
#define SUMMARY_MATCH_H

#include "summary/summary.h"

// One function of the difference.
struct match {
    struct function function; // as the second summary has it, if that does; the spans are theirs
    bool is_family;           // it stands for all of its family
};

struct matching {
    VEC(struct match) matches;
    uint32_t *of_function[2]; // by the id in each summary, an index in those
};

// Both summaries are `by_stable_name`. For matching_free to free.
struct matching matching_make(const struct summary summaries[2]);

void matching_free(struct matching *matching);

#endif
