// The call tree of one process. A node is a function under all its callers:
//
//     top -+- thread 1 --- main -+- buy --- tax
//          |                     `- sell -- tax
//          +- thread 2 --- restock
//          `- no thread -- [folded] -+- tax       only once the tree is full
//                                    `- fib
//
// A full tree still counts on in the nodes that it has. A stack that is new to it loses its
// callers, and is counted under [folded], so the total and every function's own cost stay exact.
#ifndef VALGRIND_TREE_H
#define VALGRIND_TREE_H

#include "map.h"

// Nodes are known by their index. This one is nobody's child, so it also stands for "none".
#define TREE_TOP 0U

// Functions and threads are known by numbers from 1. These two are set aside for what is folded.
#define TREE_FOLDED_FUNCTION 1U
#define TREE_FOLDED_THREAD 0x3fffffffU

// With lines, a position or a path may stand in place of a function, by its number plus one of
// these. See lines.h.
#define TREE_POSITION 0x10000000U
#define TREE_PATH 0x20000000U

// Deeper functions are folded, which leaves the tools that read a profile room under their limit of
// a million frames.
enum { TREE_MOST_DEPTH = 990000 };

// A node comes after its parent in `nodes`.
struct tree_node {
    uint64_t cost, calls;
    uint32_t function : 30; // or the thread, in a child of the top
    uint32_t loops : 1;     // it is in a loop of tail calls; see stack.c
    uint32_t continued : 1; // it goes on with a call that another thread, or tree, has counted
    uint32_t parent, first_child, next_sibling;
};

struct tree {
    struct tree_node *nodes; // which may move when one is made
    size_t capacity;
    uint32_t count, most;
    uint32_t folded; // the node, once there is one
    bool counting;   // costs and calls; nodes are made either way
    struct map later_children;
    uint32_t *recent; // nodes that tree_charge has found, by a hash
};

// Most nodes have few children, made soon after them, so a short walk is kinder to the cache than a
// hash table. Only the children after these are in the table.
enum { TREE_LISTED_CHILDREN = 4 };

enum { TREE_RECENT_NODES = 1 << 16 };

// An empty tree that is counting, for tree_free to free. It is full at `most` nodes, and then gains
// at most one for each function, and for each position and path in that.
struct tree tree_make(uint32_t most);

// A copy without the nodes in and below which nothing is counted.
struct tree tree_copy_counted(const struct tree *tree);

void tree_free(struct tree *tree);

// Of a child in `later_children`.
static inline uint64_t tree_key(uint32_t parent, uint32_t function)
{
    return (uint64_t)parent << 32 | function;
}

// The node of `function` called from `parent`, or none.
static inline uint32_t tree_find(const struct tree *tree, uint32_t parent, uint32_t function)
{
    uint32_t child = tree->nodes[parent].first_child;
    for (int walked = 0; child && tree->nodes[child].function != function;) {
        if (++walked == TREE_LISTED_CHILDREN)
            return map_get(&tree->later_children, tree_key(parent, function));
        child = tree->nodes[child].next_sibling;
    }
    return child;
}

// The slow half of tree_child.
uint32_t tree_add(struct tree *tree, uint32_t parent, uint32_t function);

// The node that counts `function` called from `parent`. It is made if it is new, or else folded.
static inline uint32_t tree_child(struct tree *tree, uint32_t parent, uint32_t function)
{
    uint32_t child = tree_find(tree, parent, function);
    return child ? child : tree_add(tree, parent, function);
}

static inline uint32_t *tree_recent_slot(const struct tree *tree, uint32_t parent, uint32_t id)
{
    return &tree->recent[(parent * (uint32_t)MAP_SPREAD + id) % TREE_RECENT_NODES];
}

// The slow half of tree_charge.
uint32_t tree_charge_and_remember(struct tree *tree, uint32_t parent, uint32_t id, uint64_t cost);

// As tree_child, and adds a cost to the node. It is for positions and paths, of which a function
// has too many to walk.
static inline uint32_t tree_charge(struct tree *tree, uint32_t parent, uint32_t id, uint64_t cost)
{
    uint32_t recent = *tree_recent_slot(tree, parent, id);
    struct tree_node *node = &tree->nodes[recent];
    if (node->parent != parent || node->function != id)
        return tree_charge_and_remember(tree, parent, id, cost);
    node->cost += cost;
    return recent;
}

// Makes a child at once, whether or not there is one like it. It is for a tree that is only to be
// written, since tree_find cannot be used on this parent afterwards.
uint32_t tree_prepend(struct tree *tree, uint32_t parent, uint32_t function);

// The node of the function that is, or has, this node.
static inline uint32_t tree_function_node(const struct tree *tree, uint32_t node)
{
    return tree->nodes[node].function < TREE_POSITION ? node : tree->nodes[node].parent;
}

// The node of [folded] itself, which is made if it is new.
uint32_t tree_folded_node(struct tree *tree);

// The node of `function` under [folded].
uint32_t tree_fold(struct tree *tree, uint32_t function);

// The node that a thread's outermost functions stand on.
uint32_t tree_thread(struct tree *tree, uint32_t thread);

// The thread that has this node.
uint32_t tree_thread_of(const struct tree *tree, uint32_t node);

// The node with the same functions as `node` of `from`, which may be this tree, in `thread`.
uint32_t tree_graft(struct tree *tree, uint32_t thread, const struct tree *from, uint32_t node);

// The cost of all nodes, before tree_sum.
uint64_t tree_total(const struct tree *tree);

// Adds to each node's cost that of all below it. Nothing can be counted afterwards.
void tree_sum(struct tree *tree);

#endif
