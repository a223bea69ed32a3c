// Merged stacks with a weight each: the hub between the readers and the writers.
//
//     main;buy 2                  node   0      1      2      3      4
//     main;buy;tax 30             frame  -      main   buy    tax    tax
//     main;tax 1                  parent -      0      1      2      1
//                                 self   0      0      2      30     1
#ifndef STACKS_TREE_H
#define STACKS_TREE_H

#include "base/table/idmap.h"
#include "stacks/frame.h"
#include "stacks/unit.h"

// The empty stack, which has no frame and no weight.
#define STACK_ROOT 0U

// A node is the stack from the root down to it. It comes after its parent in `nodes`.
struct stack_node {
    uint64_t self;
    uint32_t parent, frame, depth;
    uint32_t first_child; // most nodes have one child, and so stay out of the hash table
};

struct stack_tree {
    struct frames frames;
    VEC(struct stack_node) nodes;
    uint64_t total;
    // A weight of 1 is 10^-decimals of the unit. weight.h changes both, and the weights with them.
    struct unit unit;
    unsigned decimals;

    struct idmap later_children; // by frame and parent
    struct buf unit_name;
};

// An empty tree, for stack_tree_free to free.
struct stack_tree stack_tree_make(void);

void stack_tree_free(struct stack_tree *tree);

// The node for `frame` called from `parent`. It is made if it is new, which may move `nodes`.
uint32_t stack_tree_child(struct stack_tree *tree, uint32_t parent, uint32_t frame);

// The node for a sample: `frames`, innermost first as profilers list them, called from `parent`.
// A sample that would be the root is [unknown].
uint32_t stack_tree_descend(struct stack_tree *tree, uint32_t parent, const uint32_t *frames,
                            size_t count);

// The child of the root for a thread.
uint32_t stack_tree_thread(struct stack_tree *tree, struct span name, uint64_t tid);

// Makes a node for each of another tree's, and adds no weight. Returns them by the other's node, in
// an array that the caller frees.
uint32_t *stack_tree_include(struct stack_tree *tree, const struct stack_tree *other);

// Adds weight to a stack other than the root. Fails, blaming `place`, past the limits on the total
// and on depth.
bool stack_tree_add(struct stack_tree *tree, uint32_t node, uint64_t weight, struct place place);

// Fails, blaming `place`, if `depth` is past the limit.
bool stack_tree_check_depth(size_t depth, struct place place);

// Fails if the tree has no weight, which no viewer could show.
bool stack_tree_check_weight(const struct stack_tree *tree);

// Which first frames count as threads: those that name one, all, or none.
enum stack_threads { STACK_THREADS_TID, STACK_THREADS_FIRST, STACK_THREADS_NONE };

// A node's own frame, whose spans live as long as the tree.
static inline struct frame stack_tree_frame(const struct stack_tree *tree, uint32_t node)
{
    return frames_get(&tree->frames, tree->nodes.at[node].frame);
}

// Only the label of that.
static inline struct span stack_tree_label(const struct stack_tree *tree, uint32_t node)
{
    return frames_label(&tree->frames, tree->nodes.at[node].frame);
}

// Whether a node stands for a thread and not a function.
static inline bool stack_tree_is_thread(const struct stack_tree *tree, uint32_t node,
                                        enum stack_threads threads)
{
    if (tree->nodes.at[node].depth != 1 || threads == STACK_THREADS_NONE)
        return false;
    return threads == STACK_THREADS_FIRST || stack_tree_frame(tree, node).kind == FRAME_THREAD;
}

// For each node, its weight with that of all below it. The caller frees the array.
uint64_t *stack_tree_totals(const struct stack_tree *tree);

// For each frame, whether a stack with weight has it. The caller frees the array.
bool *stack_tree_used_frames(const struct stack_tree *tree);

// Leaves the tree without stacks, and returns the nodes that it had, which the caller frees. Their
// frames stay. This is for rewrite.h and budget.h.
struct stack_node *stack_tree_take_nodes(struct stack_tree *tree);

#endif
