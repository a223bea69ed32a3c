#include "allocation.h"

#include "follow.h"
#include "pub_tool_basics.h"
#include "pub_tool_libcbase.h"

// Nim rounds a small block up to a cell, and a large one to pages. The size that it comes to is the
// second word of the block's first page.
enum { NIM_CELL = 16, NIM_PAGE = 4096 };

static struct {
    bool recorded, seen;
} allocations;

void allocation_init(bool records_heap)
{
    allocations.recorded = records_heap;
}

bool allocation_is_recorded(void)
{
    return allocations.recorded;
}

bool allocation_was_seen(void)
{
    return allocations.seen;
}

// The frame of the outermost allocator that is running, or NULL. An exception or a longjmp may have
// ended it without a return.
static const struct stack_frame *allocator_frame(const struct stack *stack)
{
    size_t index = stack->allocator_call.frame;
    return index <= (size_t)(stack->top - stack->floor) && stack->floor[index].is_allocator
               ? &stack->floor[index]
               : NULL;
}

static uintptr_t argument(const struct allocator_call *call, unsigned number)
{
    return number ? call->arguments[number - 1] : 0;
}

// Nim's allocator frees no block of its own, so its first argument is one only if that is all.
static uintptr_t old_block(const struct allocator_call *call)
{
    if (call->allocator->kind != ALLOCATOR_NIM_FREES)
        return argument(call, call->allocator->old_block);
    return argument(call, blocks_find(&follower.stacks.heap.blocks, argument(call, 1)) ? 1 : 2);
}

// A block is freed before the allocator can give its address to another thread. That is so in a
// nested call too, as of a new_handler.
void allocation_enter(const struct allocator *allocator, uintptr_t return_address, uintptr_t first,
                      uintptr_t second, uintptr_t third, uintptr_t fourth)
{
    struct stack *stack = follower.stack;
    bool frees = allocator->kind == ALLOCATOR_FREES || allocator->kind == ALLOCATOR_NIM_FREES;
    struct allocator_call call = {allocator,
                                  {first, second, third, fourth},
                                  frees ? 0 : return_address,
                                  (size_t)(stack->top - stack->floor)};
    if (frees)
        heap_deallocate(&follower.stacks.heap, old_block(&call));
    if (allocator_frame(stack))
        return;
    if (!frees && allocator->old_block)
        heap_begin_reallocation(&follower.stacks.heap, old_block(&call));
    stack->top->is_allocator = true;
    stack->allocator_call = call;
    allocations.seen |= !frees;
}

static uintptr_t read_word(uintptr_t address)
{
    return *(const uintptr_t *)address; // NOLINT(performance-no-int-to-ptr)
}

// The size is the argument that rounds up to the block's. If it was compiled away, that has to do.
static uint64_t nim_size(const struct allocator_call *call, uintptr_t block)
{
    uintptr_t rounded = read_word(block - block % NIM_PAGE + sizeof(uintptr_t)),
              slack = rounded < NIM_PAGE ? NIM_CELL : 2 * NIM_PAGE, size = 0;
    for (unsigned number = 1; number <= 2; number++)
        if (argument(call, number) <= rounded && argument(call, number) > size)
            size = argument(call, number);
    return size && rounded - size < slack ? size : rounded;
}

static uint64_t requested_size(const struct allocator_call *call, uintptr_t block)
{
    const struct allocator *allocator = call->allocator;
    if (block && allocator->kind == ALLOCATOR_COPIES_STRING)
        return VG_(strlen)((const char *)block) + 1; // NOLINT(performance-no-int-to-ptr)
    if (block && allocator->kind == ALLOCATOR_NIM_ALLOCATES)
        return nim_size(call, block);
    uint64_t size = argument(call, allocator->size);
    bool overflows =
        allocator->count && __builtin_mul_overflow(size, argument(call, allocator->count), &size);
    return overflows ? UINT64_MAX : size;
}

static uintptr_t new_block(const struct allocator_call *call, uintptr_t result)
{
    if (call->allocator->kind != ALLOCATOR_STORES_BLOCK)
        return result;
    return (int)result == 0 ? read_word(argument(call, 1)) : 0;
}

// A block is charged to the allocator's caller, so that no profile is led by malloc.
static uint32_t site_node(const struct stack_frame *allocator, struct tree *tree)
{
    const struct stack_frame *caller = allocator - 1;
    bool is_thread = tree->nodes[caller->node].parent == TREE_TOP;
    return is_thread ? allocator->node : stack_position_node(caller, tree);
}

void allocation_return(uintptr_t sp, uintptr_t result)
{
    struct stacks *stacks = &follower.stacks;
    struct allocator_call *call = &follower.stack->allocator_call;
    const struct stack_frame *frame = allocator_frame(follower.stack);
    if (!frame || frame->return_sp != sp)
        return;
    call->return_address = 0;
    uintptr_t block = new_block(call, result);
    uint64_t size = requested_size(call, block);
    // A realloc to no bytes frees the block, and may return NULL.
    if (call->allocator->old_block && (block || size == 0))
        heap_end_reallocation(&stacks->heap, old_block(call));
    if (block && stacks->tree.counting)
        heap_allocate(&stacks->heap, site_node(frame, &stacks->tree), block, size);
}
