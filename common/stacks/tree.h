// A profile as merged stacks: the hub between the readers and the writers.
//
//     main;buy 2                  node    0      1      2      3      4
//     main;buy;tax 30             frame   -      main   buy    tax    tax
//     main;tax 1                  parent  -      0      1      2      1
//                                 value   0      0      2      30     1
//
// Stacks stand on a root: node 0, or one for their thread. A root has the depth 0 and no value, and
// is no part of its stacks until transform/labels.h makes a frame of it.
#ifndef STACKS_TREE_H
#define STACKS_TREE_H

#include "stacks/caveats.h"
#include "stacks/event.h"
#include "stacks/frame.h"

// The root of the stacks whose thread is not known. It has no frame, and is the parent of the rest.
#define STACK_ROOT 0U

// A node is the stack from its root down to it. It comes after its parent in `nodes`.
struct stack_node {
    uint32_t parent, frame, depth;
    // These list the first few children, and 0 ends the list. The others are in `hashed_children`,
    // as are all of a node whose `first_child` is NO_ID.
    uint32_t first_child, next_sibling;
};

struct stack_tree {
    struct frames frames;
    VEC(struct stack_node) nodes;
    // The self costs. The first is always there, and is the one that views show: a node's weight.
    VEC(struct event) events;
    struct event calls;   // how often each node was entered; only its values and inputs count
    bool is_differential; // the second event is the first as it was before a change
    struct caveats caveats;
    struct intern headers; // distinct "key: value" lines about the runs

    struct idmap hashed_children; // by frame and parent
};

// An empty tree, for stack_tree_free to free.
struct stack_tree stack_tree_make(void);

void stack_tree_free(struct stack_tree *tree);

// The node for `frame` called from `parent`. It is made if it is new, which may move `nodes`.
uint32_t stack_tree_child(struct stack_tree *tree, uint32_t parent, uint32_t frame);

// The node for a sample: `frames`, innermost first as profilers list them, called from `parent`.
// A sample that would be a root is [unknown].
uint32_t stack_tree_descend(struct stack_tree *tree, uint32_t parent, const uint32_t *frames,
                            size_t count);

// The root that has this frame, which is a thread's and is not labelled.
uint32_t stack_tree_root(struct stack_tree *tree, uint32_t frame);

// The root of a thread. `process` may be empty.
uint32_t stack_tree_thread(struct stack_tree *tree, struct span name, uint64_t tid,
                           struct span process);

// The index of the event after the first that has this name, which is made if it is new.
size_t stack_tree_further_event(struct stack_tree *tree, struct span name);

// Drops the events after the first that not every input had, with a note.
void stack_tree_drop_partial_events(struct stack_tree *tree);

// Whether every input counted calls.
static inline bool stack_tree_has_calls(const struct stack_tree *tree)
{
    return tree->calls.inputs && tree->calls.inputs == tree->events.at->inputs;
}

static inline uint64_t stack_tree_self(const struct stack_tree *tree, size_t node)
{
    return event_value(tree->events.at, node);
}

static inline uint64_t stack_tree_total(const struct stack_tree *tree)
{
    return tree->events.at->total;
}

// Adds to an event at a node that is no root. Fails, blaming `place`, past the limits on the total
// and on depth.
bool stack_tree_add(struct stack_tree *tree, size_t event, uint32_t node, uint64_t value,
                    struct place place);

// The same for the first event, and a value in whole units that may have decimals.
bool stack_tree_add_decimal(struct stack_tree *tree, uint32_t node, struct decimal value,
                            struct place place);

static inline void stack_tree_add_calls(struct stack_tree *tree, uint32_t node, uint64_t calls)
{
    uint64_t *sum = event_slot(&tree->calls, node);
    *sum = add_saturating(*sum, calls);
}

// Makes a node for each of another tree's, and adds no value. Returns them by the other's node, in
// an array that the caller frees.
uint32_t *stack_tree_include(struct stack_tree *tree, const struct stack_tree *other);

// Adds all of another tree, which is left empty. Fails as event_match does, with these `names`, if
// only one is a differential, and past the limit on a total.
bool stack_tree_merge(struct stack_tree *tree, struct stack_tree *other,
                      const char *const names[2]);

// Sets the caveat of a sample whose stacks each stand for about `grain` of the first event's
// values.
void stack_tree_note_sampling(struct stack_tree *tree, uint64_t grain, bool moves_self);

// Adds the header that names a profiled command, unless that is empty.
void stack_tree_note_command(struct stack_tree *tree, struct span command);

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

// Whether a node is a first frame that stands for a thread and not a function.
static inline bool stack_tree_is_thread(const struct stack_tree *tree, uint32_t node,
                                        enum stack_threads threads)
{
    if (tree->nodes.at[node].depth != 1 || threads == STACK_THREADS_NONE)
        return false;
    return threads == STACK_THREADS_FIRST ||
           frames_kind(&tree->frames, tree->nodes.at[node].frame) == FUNCTION_THREAD;
}

// For each node, its value with that of all below it. The caller frees the array.
uint64_t *stack_tree_sums(const struct stack_tree *tree, const struct event *event);

// The same for the weights.
static inline uint64_t *stack_tree_totals(const struct stack_tree *tree)
{
    return stack_tree_sums(tree, tree->events.at);
}

// For each node, whether it or one below it has any value or call. The caller frees the array.
bool *stack_tree_used_nodes(const struct stack_tree *tree);

// For each frame, whether such a node that is no root has it. The caller frees the array.
bool *stack_tree_used_frames(const struct stack_tree *tree);

// Leaves the tree without stacks, and returns a tree with only the nodes and the values that it
// had, for stack_tree_free to free. This is for rewrite.h and transform/budget.h.
struct stack_tree stack_tree_take_stacks(struct stack_tree *tree);

#endif
