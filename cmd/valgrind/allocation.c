#include "allocation.h"

#include "follow.h"
#include "machine.h"
#include "pub_tool_vkiscnums.h"

static struct {
    bool recorded, seen;
    uint64_t mapped;
    struct nim_heap nim;
    struct map nim_objects; // by the start of their code
} allocations;

uintptr_t allocation_free_mask = UINTPTR_MAX;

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

// The innermost call that is under way, or NULL. Those that free are not seen to return, and an
// exception or a longjmp may have ended any.
static struct allocator_call *running_call(struct stack *stack)
{
    struct allocator_calls *calls = &stack->allocator_calls;
    for (; calls->count; calls->count--) {
        struct allocator_call *call = &calls->at[calls->count - 1];
        if (call->frame <= (size_t)(stack->top - stack->floor) &&
            stack->floor[call->frame].is_allocator) {
            calls->awaited = call->return_address;
            return call;
        }
    }
    calls->awaited = 0;
    return NULL;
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
    struct allocator_call call = {allocator,
                                  {first, second, third, fourth},
                                  frees ? 0 : return_address,
                                  (size_t)(stack->top - stack->floor)};
    if (allocator->kind == ALLOCATOR_NIM_FREES_CHUNK)
        nim_free_chunk(&allocations.nim, heap, call.arguments);
    else if (frees)
        heap_deallocate(heap, argument(&call, allocator->old_block));
    else if (allocator->old_block)
        heap_begin_reallocation(heap, argument(&call, allocator->old_block));
    allocations.seen |= !frees;

    struct allocator_calls *calls = &stack->allocator_calls;
    // A frame that is marked already has jumped back to its first instruction.
    if ((running_call(stack) && frees) || stack->top->is_allocator ||
        calls->count == sizeof calls->at / sizeof *calls->at)
        return;
    stack->top->is_allocator = true;
    calls->at[calls->count++] = call;
    calls->awaited = call.return_address;
}

static uint64_t requested_size(const struct allocator_call *call, uintptr_t block)
{
    const struct allocator *allocator = call->allocator;
    if (block && allocator->kind == ALLOCATOR_COPIES_STRING)
        return VG_(strlen)((const char *)block) + 1; // NOLINT(performance-no-int-to-ptr)
    if (allocator->defers && call->inner.address)
        return call->inner.size;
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

// An allocator may put a header before the block that it passes on. Its counterpart may be inlined,
// so that only the inner block is seen to be freed.
static bool has_container(const struct allocator_call *call, struct block block)
{
    return block.address > call->inner.address &&
           block.address - call->inner.address < call->inner.size;
}

static void end_call(struct stack *stack, const struct allocator_call *call, uintptr_t result)
{
    struct heap *heap = &follower.stacks.heap;
    struct block block = new_block(call, result);
    // A realloc to no bytes frees the block, and may return NULL.
    if (call->allocator->old_block && (block.address || block.size == 0))
        heap_end_reallocation(heap, argument(call, call->allocator->old_block));
    struct allocator_calls *calls = &stack->allocator_calls;
    if (calls->count) {
        calls->at[calls->count - 1].inner = has_container(call, block) ? call->inner : block;
        return;
    }
    charge_caller(stack->floor + call->frame, block);
    if (has_container(call, block) && follower.stacks.tree.counting)
        heap_add_container(heap, call->inner.address, block.address);
}

// Allocators that are joined by tail calls return together.
void allocation_return(uintptr_t sp, uintptr_t result)
{
    struct stack *stack = follower.stack;
    for (const struct allocator_call *call;
         (call = running_call(stack)) && stack->floor[call->frame].return_sp == sp;) {
        stack->allocator_calls.count--;
        if (call->return_address)
            end_call(stack, call, result);
    }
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

// Thread stacks and the address space that allocators reserve have flags of their own.
static void note_mapping(const uintptr_t *arguments, uintptr_t address)
{
    enum { STACK = 0x20000, NO_RESERVE = 0x4000 };
    uintptr_t size = arguments[1], protection = arguments[2], flags = arguments[3];
    if (!(protection & VKI_PROT_WRITE) || !(flags & VKI_MAP_ANONYMOUS) ||
        flags & (VKI_MAP_FIXED | STACK | NO_RESERVE) || running_call(follower.stack))
        return;
    if (allocations.nim_objects.used && size >= NIM_HUGE_BLOCK) {
        charge_caller(follower.stack->top, (struct block){address, size});
        allocations.seen = true;
    } else if (follower.stacks.tree.counting) {
        allocations.mapped += size;
    }
}

void allocation_system_call(unsigned call, const uintptr_t *arguments, uintptr_t result)
{
    if (call == __NR_mmap && allocations.recorded)
        note_mapping(arguments, result);
    else if (call == __NR_munmap && allocations.nim_objects.used)
        nim_unmap(&allocations.nim, &follower.stacks.heap, arguments[0], arguments[1]);
}

uint64_t allocation_take_mapped(void)
{
    uint64_t mapped = allocations.mapped;
    allocations.mapped = 0;
    return mapped;
}
