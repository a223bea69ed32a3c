#include "allocation.h"

#include "follow.h"
#include "machine.h"
#include "pub_tool_vkiscnums.h"

static struct {
    bool recorded, seen;
    struct nim_heap nim;
    struct map nim_objects; // by the start of their code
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

// A block is freed before the allocator can give its address to another thread. That is so in a
// nested call too, as of a new_handler.
void allocation_enter(const struct allocator *allocator, uintptr_t return_address, uintptr_t first,
                      uintptr_t second, uintptr_t third, uintptr_t fourth)
{
    struct stack *stack = follower.stack;
    struct heap *heap = &follower.stacks.heap;
    bool frees = allocator->kind == ALLOCATOR_FREES || allocator->kind == ALLOCATOR_NIM_FREES_CHUNK;
    size_t frame = (size_t)(stack->top - stack->floor);
    struct allocator_call call = {
        allocator, {first, second, third, fourth}, frees ? 0 : return_address, frame, frame};
    if (allocator->kind == ALLOCATOR_NIM_FREES_CHUNK)
        nim_free_chunk(&allocations.nim, heap, call.arguments);
    else if (frees)
        heap_deallocate(heap, argument(&call, allocator->old_block));
    if (allocator_frame(stack)) {
        if (frees || !stack->allocator_call.allocator->defers)
            return;
        call.outermost = stack->allocator_call.outermost;
    }
    if (!frees && allocator->old_block)
        heap_begin_reallocation(heap, argument(&call, allocator->old_block));
    stack->top->is_allocator = true;
    stack->allocator_call = call;
    allocations.seen |= !frees;
}

static uint64_t requested_size(const struct allocator_call *call, uintptr_t block)
{
    const struct allocator *allocator = call->allocator;
    if (block && allocator->kind == ALLOCATOR_COPIES_STRING)
        return VG_(strlen)((const char *)block) + 1; // NOLINT(performance-no-int-to-ptr)
    uint64_t size = argument(call, allocator->size);
    bool overflows =
        allocator->count && __builtin_mul_overflow(size, argument(call, allocator->count), &size);
    return overflows ? UINT64_MAX : size;
}

static struct block new_block(const struct allocator_call *call, uintptr_t result)
{
    if (call->allocator->kind == ALLOCATOR_NIM_GETS_CHUNK)
        return nim_get_chunk(&allocations.nim, result, call->arguments);
    if (call->allocator->kind == ALLOCATOR_STORES_BLOCK)
        result = (int)result == 0 ? host_read_word(argument(call, 1)) : 0;
    return (struct block){result, requested_size(call, result)};
}

static void charge(const struct stack_frame *frame, struct block block)
{
    struct stacks *stacks = &follower.stacks;
    if (block.address && stacks->tree.counting)
        heap_allocate(&stacks->heap, stack_position_node(frame, &stacks->tree), block.address,
                      block.size);
}

// A block is charged to the allocator's caller, if there is one, so that malloc leads no profile.
static void charge_caller(const struct stack_frame *frame, struct block block)
{
    bool has_caller = frame > follower.stack->floor &&
                      follower.stacks.tree.nodes[frame[-1].node].parent != TREE_TOP;
    charge(frame - has_caller, block);
}

void allocation_return(uintptr_t sp, uintptr_t result)
{
    struct allocator_call *call = &follower.stack->allocator_call;
    const struct stack_frame *frame = allocator_frame(follower.stack);
    if (!frame || frame->return_sp != sp)
        return;
    call->return_address = 0;
    struct block block = new_block(call, result);
    // A realloc to no bytes frees the block, and may return NULL.
    if (call->allocator->old_block && (block.address || block.size == 0))
        heap_end_reallocation(&follower.stacks.heap, argument(call, call->allocator->old_block));
    charge_caller(follower.stack->floor + call->outermost, block);
}

static uint64_t object_key(uintptr_t code)
{
    return VG_(am_find_nsegment)(code)->start;
}

bool allocation_watches_stores(uintptr_t code)
{
    return allocations.nim_objects.used && map_get(&allocations.nim_objects, object_key(code));
}

void allocation_watch_stores(uintptr_t code)
{
    map_set(&allocations.nim_objects, object_key(code), true);
}

void allocation_store(uintptr_t address)
{
    charge(follower.stack->top,
           nim_read_header(&allocations.nim, &follower.stacks.heap, address - address % NIM_PAGE));
}

void allocation_system_call(unsigned call, const uintptr_t *arguments, uintptr_t result)
{
    if (allocations.nim_objects.used == 0)
        return;
    if (call == __NR_munmap) {
        nim_unmap(&allocations.nim, &follower.stacks.heap, arguments[0], arguments[1]);
    } else if (call == __NR_mmap && arguments[1] >= NIM_HUGE_BLOCK &&
               arguments[2] & VKI_PROT_WRITE && arguments[3] & VKI_MAP_ANONYMOUS &&
               !allocator_frame(follower.stack)) {
        charge_caller(follower.stack->top, (struct block){result, arguments[1]});
        allocations.seen = true;
    }
}
