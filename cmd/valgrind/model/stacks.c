#include "stacks.h"

// Stacks that a search passes over.
enum { SHORT_SEARCH = 16 };

static struct stack *stack_of(struct interval *memory)
{
    return memory ? (struct stack *)((char *)memory - offsetof(struct stack, memory)) : NULL;
}

struct stack *stacks_first_in(const struct stacks *stacks, uintptr_t low, uintptr_t high)
{
    return stack_of(intervals_first(&stacks->suspended, low, high));
}

struct stack *stacks_next_in(const struct stack *stack, uintptr_t low, uintptr_t high)
{
    return stack_of(intervals_next(&stack->memory, low, high));
}

static struct stack **with_room(struct stack **array, size_t *capacity, size_t index)
{
    return host_make_room(array, capacity, index, sizeof(struct stack *));
}

static struct stack *own(struct stacks *stacks, struct stack *stack)
{
    stacks->all = with_room(stacks->all, &stacks->capacity, stacks->count);
    stack->index = stacks->count++;
    return stacks->all[stack->index] = stack;
}

void stacks_drop(struct stacks *stacks, struct stack *stack)
{
    struct stack *last = stacks->all[--stacks->count];
    last->index = stack->index;
    stacks->all[last->index] = last;
    stack_free(stack);
}

static void list(struct stacks *stacks, struct stack *stack)
{
    uintptr_t address = stack->top->return_address;
    if (!address)
        return;
    stack->list = map_get(&stacks->list_ids, address);
    if (!stack->list) {
        stack->list = (uint32_t)stacks->list_ids.used + 1;
        map_set(&stacks->list_ids, address, stack->list);
        stacks->lists = with_room(stacks->lists, &stacks->list_capacity, stack->list);
        stacks->lists[stack->list] = NULL;
    }
    stack->later = NULL;
    stack->earlier = stacks->lists[stack->list];
    if (stack->earlier)
        stack->earlier->later = stack;
    stacks->lists[stack->list] = stack;
}

static void unlist(struct stacks *stacks, struct stack *stack)
{
    if (!stack->list)
        return;
    *(stack->later ? &stack->later->earlier : &stacks->lists[stack->list]) = stack->earlier;
    if (stack->earlier)
        stack->earlier->later = stack->later;
    stack->list = 0;
}

static void place(struct stacks *stacks, struct stack *stack, uintptr_t sp)
{
    uintptr_t high = stack->base > sp ? stack->base : sp;
    if (!stack_is_empty(stack) && stack->floor[1].return_sp > high)
        high = stack->floor[1].return_sp;
    stack->memory = (struct interval){sp, high};
    intervals_add(&stacks->suspended, &stack->memory);
}

void stacks_suspend(struct stacks *stacks, struct stack *stack, uintptr_t sp)
{
    if (stack_is_empty(stack)) {
        stacks_drop(stacks, stack);
        return;
    }
    stack_read_returns(stack);
    stack->state = STACK_SUSPENDED;
    place(stacks, stack, sp);
    list(stacks, stack);
}

// It is not listed: only the return from the handler, or a longjmp, comes back to it.
void stacks_interrupt(struct stacks *stacks, struct stack *stack, uintptr_t sp)
{
    stack->state = STACK_INTERRUPTED;
    place(stacks, stack, sp);
}

void stacks_resume(struct stacks *stacks, struct stack *stack, uint32_t thread)
{
    intervals_remove(&stacks->suspended, &stack->memory);
    unlist(stacks, stack);
    stack->state = STACK_RUNNING;
    stack->shared = false;
    if (stack->thread != thread) {
        stack_rebuild_nodes(stack, &stacks->tree, thread, &stacks->tree);
        stack_mark_continued(stack, &stacks->tree);
    }
}

// Keeps a displaced copy of a suspended stack, unless there is one like it.
static void keep_displaced(struct stacks *stacks, const struct stack *stack)
{
    uint64_t hash = stack_hash(stack, &stacks->tree);
    if (map_get(&stacks->displaced, hash))
        return;
    map_set(&stacks->displaced, hash, true);
    struct stack *copy = own(stacks, stack_copy(stack));
    copy->state = STACK_DISPLACED;
    list(stacks, copy);
}

// Another stack has taken the memory of a suspended one, up to `sp`.
static void displace(struct stacks *stacks, struct stack *stack, uintptr_t sp)
{
    if (stack->list)
        keep_displaced(stacks, stack);
    unlist(stacks, stack);
    intervals_remove(&stacks->suspended, &stack->memory);
    stack_leave(stack, sp);
    if (stack_is_empty(stack)) {
        stacks_drop(stacks, stack);
    } else {
        stack->state = STACK_SUSPENDED;
        place(stacks, stack, sp + 1);
    }
}

struct stack *stacks_add(struct stacks *stacks, uint32_t thread, uintptr_t base,
                         struct stack_frame under)
{
    struct stack *other = stacks_first_in(stacks, base, base);
    while (other && other->base != base)
        other = stacks_next_in(other, base, base);
    if (other)
        displace(stacks, other, other->memory.high);
    return own(stacks, stack_make(thread, base, under));
}

// Whether a stack whose pointer is `sp` has made a call, or stands, from `low` to `high`.
static bool has_place_in(const struct stack *stack, uintptr_t sp, uintptr_t low, uintptr_t high)
{
    return (sp < low ? stack_frame_at(stack, low - 1)->return_sp : sp) <= high;
}

// Two stacks that are both alive lie apart, or one within a frame of the other, so the places of
// their calls never mingle.
void stacks_end_overwritten(struct stacks *stacks, const struct stack *running, uintptr_t sp)
{
    uintptr_t base = running->base;
    for (struct stack *other = stacks_first_in(stacks, sp, base), *next; other; other = next) {
        next = stacks_next_in(other, sp, base);
        if (has_place_in(running, sp, other->memory.low, other->base) &&
            has_place_in(other, other->memory.low, sp, base))
            displace(stacks, other, other->base > base ? base : other->memory.high);
    }
}

struct stack *stacks_find_in_place(const struct stacks *stacks, uintptr_t sp, uintptr_t address)
{
    struct stack *stack = stacks_first_in(stacks, sp, sp);
    while (stack && !(stack->list && stack->top->return_sp == sp &&
                      stack->top->return_address == address && stack_is_in_place(stack)))
        stack = stacks_next_in(stack, sp, sp);
    return stack;
}

// Stacks with the same return addresses can stand in for each other. So it does no harm to take one
// that has not moved: when its turn comes, it will get the one that has.
//
// One that has grown was left a moment ago, and is soon found. But the collector may shrink the
// stacks of all waiting goroutines at once. So one that takes long to find goes to the front of its
// list, and stays there to be copied for the others like it.
static struct stack *find_moved(struct stacks *stacks, uintptr_t sp, struct stack *stack)
{
    size_t passed = 0;
    for (; stack && !stack_matches_at(stack, sp); stack = stack->earlier)
        passed++;
    if (!stack)
        return NULL;
    stack->shared |= passed > SHORT_SEARCH || stack->state == STACK_DISPLACED;
    if (stack->shared) {
        unlist(stacks, stack);
        list(stacks, stack);
        stack = own(stacks, stack_copy(stack));
    } else {
        intervals_remove(&stacks->suspended, &stack->memory);
    }
    stack_move(stack, sp);
    place(stacks, stack, sp);
    return stack;
}

struct stack *stacks_find_returning(struct stacks *stacks, uintptr_t sp, uintptr_t address)
{
    uint32_t id = address ? map_get(&stacks->list_ids, address) : 0;
    if (!id)
        return NULL;
    struct stack *stack = stacks_find_in_place(stacks, sp, address);
    return stack ? stack : find_moved(stacks, sp, stacks->lists[id]);
}

static void replace_tree(struct stacks *stacks, struct tree tree)
{
    tree.counting = stacks->tree.counting;
    for (size_t i = 0; i < stacks->count; i++)
        stack_rebuild_nodes(stacks->all[i], &tree, stacks->all[i]->thread, &stacks->tree);
    heap_rebuild_nodes(&stacks->heap, &tree, &stacks->tree);
    tree_free(&stacks->tree);
    stacks->tree = tree;
    // A hash depends on the number of a node.
    map_free(&stacks->displaced);
    for (size_t i = 0; i < stacks->count; i++)
        if (stacks->all[i]->state == STACK_DISPLACED)
            map_set(&stacks->displaced, stack_hash(stacks->all[i], &tree), true);
}

void stacks_restart(struct stacks *stacks)
{
    heap_end_run(&stacks->heap, false);
    replace_tree(stacks, tree_make(stacks->tree.most));
}

void stacks_continue(struct stacks *stacks)
{
    heap_end_run(&stacks->heap, true);
    replace_tree(stacks, tree_make(stacks->tree.most));
    for (size_t i = 0; i < stacks->count; i++)
        stack_mark_continued(stacks->all[i], &stacks->tree);
}

void stacks_prune(struct stacks *stacks)
{
    replace_tree(stacks, tree_copy_counted(&stacks->tree));
}

void stacks_free(struct stacks *stacks)
{
    while (stacks->count)
        stacks_drop(stacks, stacks->all[0]);
    host_free(stacks->all);
    host_free(stacks->lists);
    map_free(&stacks->list_ids);
    map_free(&stacks->starts);
    map_free(&stacks->displaced);
    heap_free(&stacks->heap);
    tree_free(&stacks->tree);
}
