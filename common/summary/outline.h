// The few nodes of a stack tree that show where its cost goes.
//
// Light subtrees are left out. What remains of a large tree is mostly chains, in which each node
// has one callee left. A long chain is shown by its two ends and by what landmark.h picks:
//
//     main                    main
//       run                     (+4) evalOmega
//         evalTactic              (+1) solve
//           evalSeq
//             evalTactic
//               evalOmega
//                 withContext
//                   solve
#ifndef SUMMARY_OUTLINE_H
#define SUMMARY_OUTLINE_H

#include "stacks/tree.h"

struct outline_options {
    uint64_t least;        // cost of a node
    size_t room;           // for rows; chains are shortened if the nodes are more, unless it is 0
    bool keeps_least;      // otherwise the lightest nodes go until the rows fit
    const uint64_t *ranks; // for siblings, as stack_walk_begin_ranked takes them
};

struct outline_row {
    uint32_t node;
    uint32_t level;   // the rows that it stands beneath
    uint32_t skipped; // nodes between it and the last of those
};

struct outline {
    VEC(struct outline_row) rows; // callers first
    uint64_t heaviest_left_out;   // subtree, or 0
};

// `totals` is from stack_tree_totals. The caller frees `rows.at`.
struct outline outline_make(const struct stack_tree *tree, const uint64_t *totals,
                            struct outline_options options);

#endif
