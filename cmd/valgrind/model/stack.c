// A tail call is a frame, so a loop of them would grow without end. Once a chain of tail calls is
// too long to be anything else, its functions are marked as a loop, and from then on stand side by
// side under the first of them:
//
//     run;fetch;add;fetch;jump;fetch;add;...      becomes      run;fetch
//                                                              run;fetch;add
//                                                              run;fetch;jump
//
// Shorter chains keep all their frames even if a function repeats, as Lean's do through
// lean_apply_N.
#include "stack.h"

// Lean's longest chain, in checking a small proof, has 184 frames.
enum { LONGEST_TAIL_CHAIN = 256 };

enum { FIRST_CAPACITY = 16 };

// The frames at each end of a stack whose return addresses are read at every switch.
enum { END_FRAMES = 16 };

struct stack *stack_make(uint32_t thread, uintptr_t base, struct stack_frame under)
{
    struct stack *stack = host_alloc(sizeof *stack);
    struct stack_frame *floor = host_alloc(FIRST_CAPACITY * sizeof *floor);
    *floor = (struct stack_frame){UINTPTR_MAX, under.node, under.depth, under.position};
    *stack = (struct stack){floor, floor, floor + FIRST_CAPACITY, thread, base};
    return stack;
}

void stack_free(struct stack *stack)
{
    host_free(stack->floor);
    host_free(stack);
}

static void grow(struct stack *stack)
{
    size_t capacity = (size_t)(stack->end - stack->floor);
    stack->floor = host_resize(stack->floor, 2 * capacity * sizeof *stack->floor);
    stack->top = stack->floor + capacity - 1;
    stack->end = stack->floor + 2 * capacity;
}

// The caller fills in the new frame. One that was passed by value would be written to the C stack
// in parts and read back whole, which stalls the processor at every call.
static inline struct stack_frame *push(struct stack *stack)
{
    if (stack->top + 1 == stack->end)
        grow(stack);
    return ++stack->top;
}

struct stack *stack_copy(const struct stack *stack)
{
    struct stack *copy = stack_make(stack->thread, stack->base, *stack->floor);
    for (const struct stack_frame *frame = stack->floor + 1; frame <= stack->top; frame++)
        *push(copy) = *frame;
    return copy;
}

const struct stack_frame *stack_frame_at(const struct stack *stack, uintptr_t sp)
{
    const struct stack_frame *outer = stack->floor, *inner = stack->top;
    while (outer < inner) {
        const struct stack_frame *middle = inner - (inner - outer) / 2;
        if (middle->return_sp > sp)
            outer = middle;
        else
            inner = middle - 1;
    }
    return outer;
}

static inline uint32_t function_of(const struct tree *tree, const struct stack_frame *frame)
{
    return tree->nodes[frame->node].function;
}

static inline uint32_t callee_node(struct tree *tree, const struct stack_frame *caller,
                                   uint32_t function)
{
    return caller->depth < TREE_MOST_DEPTH
               ? tree_child(tree, stack_position_node(caller, tree), function)
               : tree_fold(tree, function);
}

// The first frame of a chain whose function comes again, or else the first of all.
static struct stack_frame *head_of_loop(const struct tree *tree, struct stack_frame *first,
                                        struct stack_frame *last)
{
    for (struct stack_frame *head = first; head < last; head++)
        for (const struct stack_frame *later = head + 1; later <= last; later++)
            if (function_of(tree, later) == function_of(tree, head))
                return head;
    return first;
}

static void mark_loop(struct tree *tree, const struct stack_frame *head,
                      const struct stack_frame *last)
{
    tree->nodes[head->node].loops = true;
    for (const struct stack_frame *member = head + 1; member <= last; member++) {
        if (function_of(tree, member) == function_of(tree, head))
            continue;
        uint32_t node = callee_node(tree, head, function_of(tree, member));
        tree->nodes[node].loops = true;
    }
}

static bool is_in_loop(struct tree *tree, const struct stack_frame *head, uint32_t function)
{
    uint32_t member = tree_find(tree, stack_position_node(head, tree), function);
    // The top, which stands for no node, is in no loop.
    return function == function_of(tree, head) || tree->nodes[member].loops;
}

// The frame that a tail call of `function` stands on.
static struct stack_frame *tail_caller(struct tree *tree, struct stack_frame *last,
                                       uint32_t function)
{
    struct stack_frame *first = last + 1, *head = NULL;
    while (first[-1].return_sp == last->return_sp)
        if (tree->nodes[(--first)->node].loops)
            head = first;
    if (!head || !is_in_loop(tree, head, function)) {
        if (last + 1 - first < LONGEST_TAIL_CHAIN)
            return last;
        head = head_of_loop(tree, first, last);
    }
    // Whatever has led back into the loop is part of it.
    mark_loop(tree, head, last);
    return head;
}

// Whether a function that calls itself needs no further node for that: it has no position, or has
// come here by a call from this one.
static bool repeats_call(const struct tree *tree, const struct stack_frame *caller)
{
    const struct tree_node *nodes = tree->nodes;
    for (uint32_t call = nodes[caller->node].parent; caller->position;) {
        if (nodes[call].function == caller->position)
            return true;
        const struct tree_node *outer = &nodes[tree_function_node(tree, call)];
        if (outer->function != function_of(tree, caller) || outer->parent == TREE_TOP)
            return false;
        call = outer->parent;
    }
    return true;
}

void stack_enter(struct stack *stack, struct tree *tree, uint32_t function, uintptr_t return_sp)
{
    stack_leave(stack, return_sp - 1);
    bool is_tail_call = stack->top->return_sp == return_sp;
    // A loop that begins at a function's first instruction is no call.
    if (is_tail_call && function_of(tree, stack->top) == function)
        return;
    if (is_tail_call)
        stack->top = tail_caller(tree, stack->top, function);

    struct stack_frame caller = *stack->top;
    uint32_t node = callee_node(tree, &caller, function);
    tree->nodes[node].calls += tree->counting;
    if (function_of(tree, &caller) != function || !(is_tail_call || repeats_call(tree, &caller)))
        *push(stack) = (struct stack_frame){return_sp, node, caller.depth + 1};
    else if (!is_tail_call)
        *push(stack) = (struct stack_frame){return_sp, caller.node, caller.depth};
}

void stack_begin(struct stack *stack, struct tree *tree, uint32_t function, uintptr_t return_sp)
{
    uint32_t node = tree_child(tree, tree_thread(tree, stack->thread), function);
    tree->nodes[node].calls += tree->counting;
    *stack->floor = (struct stack_frame){UINTPTR_MAX, node, 1};
    stack->top = stack->floor;
    *push(stack) = (struct stack_frame){return_sp, node, 1};
}

void stack_rebuild_nodes(struct stack *stack, struct tree *tree, uint32_t thread,
                         const struct tree *from)
{
    uint32_t old = stack->floor->node;
    stack->thread = thread;
    stack->floor->node = tree_graft(tree, thread, from, old);
    for (struct stack_frame *frame = stack->floor + 1; frame <= stack->top; frame++) {
        bool same = frame->node == old;
        old = frame->node;
        frame->node =
            same ? frame[-1].node : callee_node(tree, frame - 1, from->nodes[old].function);
    }
}

void stack_mark_continued(const struct stack *stack, struct tree *tree)
{
    for (const struct stack_frame *frame = stack->floor; frame <= stack->top; frame++)
        tree->nodes[frame->node].continued = true;
}

static bool is_at_an_end(const struct stack *stack, const struct stack_frame *frame)
{
    return stack->top - frame < END_FRAMES || frame - stack->floor <= END_FRAMES;
}

// The ends are read each time, since a frame that was jumped to may keep a variable there.
void stack_read_returns(struct stack *stack)
{
    for (struct stack_frame *frame = stack->top; frame > stack->floor; frame--) {
        if (frame->return_address && !is_at_an_end(stack, frame))
            frame = stack->floor + END_FRAMES;
        frame->return_address = host_return_address(frame->return_sp);
    }
}

// A frame that ends with the top one has no address to check: the return has taken it.
static bool matches(const struct stack *stack, const struct stack_frame *frame, uintptr_t sp)
{
    uintptr_t offset = frame->return_sp - stack->top->return_sp;
    return offset == 0 || host_return_address(sp + offset) == frame->return_address;
}

bool stack_is_in_place(const struct stack *stack)
{
    for (const struct stack_frame *frame = stack->top; frame > stack->floor; frame--) {
        if (!is_at_an_end(stack, frame))
            frame = stack->floor + END_FRAMES;
        if (!matches(stack, frame, stack->top->return_sp))
            return false;
    }
    return true;
}

bool stack_matches_at(const struct stack *stack, uintptr_t sp)
{
    for (const struct stack_frame *frame = stack->top; frame > stack->floor; frame--)
        if (!matches(stack, frame, sp))
            return false;
    return true;
}

void stack_move(struct stack *stack, uintptr_t sp)
{
    uintptr_t shift = sp - stack->top->return_sp;
    stack->base += shift;
    for (struct stack_frame *frame = stack->top; frame > stack->floor; frame--)
        frame->return_sp += shift;
}

uint64_t stack_hash(const struct stack *stack, const struct tree *tree)
{
    uint64_t hash = map_mix(0, stack->floor->node);
    for (const struct stack_frame *frame = stack->top; frame > stack->floor; frame--) {
        hash = map_mix(hash, function_of(tree, frame));
        hash = map_mix(hash, frame->return_address);
        hash = map_mix(hash, frame->return_sp - stack->top->return_sp);
    }
    return hash | 1;
}
