#include "nim.h"

enum nim_state {
    NIM_UNWATCHED,
    NIM_NEW_PAGE, // a block, unless it gets the header of a page of cells
    NIM_CELLS
};

// What a header held when it was last read.
struct nim_chunk {
    enum nim_state state;
    bool has_owner;
    uint32_t size, acc;
    uintptr_t free_list;
};

static uintptr_t field(uintptr_t chunk, size_t offset)
{
    return host_read_word(chunk + offset);
}

static struct nim_chunk *chunk_at(const struct nim_heap *nim, uintptr_t page)
{
    uint32_t number = page ? map_get(&nim->numbers, page) : 0;
    return number ? &nim->chunks[number] : NULL;
}

static struct nim_chunk *add_chunk(struct nim_heap *nim, uintptr_t page)
{
    uint32_t number = (uint32_t)nim->numbers.used + 1;
    map_set(&nim->numbers, page, number);
    nim->chunks = host_make_room(nim->chunks, &nim->capacity, number, sizeof *nim->chunks);
    return &nim->chunks[number];
}

// Link-time optimisation may drop the first parameter, the allocator's address, and a size that is
// constant. So the size asked for is the larger argument that fits in the chunk, if any could be.
struct block nim_get_chunk(struct nim_heap *nim, uintptr_t chunk, const uintptr_t *arguments)
{
    // Where Nim 2 has the owner, a new chunk of Nim 1 has nil.
    bool has_owner = field(chunk, 16) != 0;
    uintptr_t whole = field(chunk, 8), header = has_owner ? 48 : 32, size = 0;
    for (int i = 0; i < 2; i++)
        if (arguments[i] > size && arguments[i] <= whole)
            size = arguments[i];
    struct nim_chunk *known = chunk_at(nim, chunk);
    *(known ? known : add_chunk(nim, chunk)) =
        (struct nim_chunk){whole == NIM_PAGE ? NIM_NEW_PAGE : NIM_UNWATCHED, has_owner};
    return (struct block){chunk, (size > NIM_PAGE - NIM_HEADER ? size : whole) - header};
}

void nim_free_chunk(struct nim_heap *nim, struct heap *heap, const uintptr_t *arguments)
{
    nim_unmap(nim, heap, arguments[chunk_at(nim, arguments[0]) ? 0 : 1], NIM_PAGE);
}

static struct nim_chunk read_chunk(uintptr_t page, bool has_owner)
{
    // Nim 2.0 has the upper half of `free` where 2.2 has an `acc` that is never 0.
    uintptr_t acc = has_owner ? field(page, 48) >> 32 : field(page, 48);
    return (struct nim_chunk){NIM_CELLS, has_owner, (uint32_t)field(page, 8),
                              (uint32_t)(has_owner && acc == 0 ? field(page, 56) : acc),
                              field(page, has_owner ? 40 : 32)};
}

// The cells that other threads have freed arrive as a whole list.
static struct block follow_free_list(const struct nim_heap *nim, struct heap *heap,
                                     struct nim_chunk old, uintptr_t first)
{
    if (chunk_at(nim, old.free_list - old.free_list % NIM_PAGE) && field(old.free_list, 0) == first)
        return (struct block){old.free_list, old.size};
    while (heap_deallocate(heap, first) && !old.free_list)
        first = field(first, 0);
    return (struct block){0};
}

struct block nim_read_header(struct nim_heap *nim, struct heap *heap, uintptr_t page)
{
    struct nim_chunk *chunk = chunk_at(nim, page);
    if (!chunk || chunk->state == NIM_UNWATCHED)
        return (struct block){0};
    struct nim_chunk old = *chunk, now = read_chunk(page, old.has_owner);
    if (old.state == NIM_NEW_PAGE) {
        if (now.size == 0 || now.size > NIM_PAGE - NIM_HEADER || now.acc != now.size ||
            now.free_list)
            return (struct block){0};
        heap_retract(heap, page);
        old.size = now.size;
    }
    // An empty page gets its whole size back before it is freed.
    *chunk = now.size == old.size ? now : (struct nim_chunk){NIM_UNWATCHED};
    if (now.acc == old.acc + old.size)
        return (struct block){page + NIM_HEADER + old.acc, old.size};
    return now.free_list == old.free_list ? (struct block){0}
                                          : follow_free_list(nim, heap, old, now.free_list);
}

void nim_unmap(struct nim_heap *nim, struct heap *heap, uintptr_t start, size_t size)
{
    heap_deallocate(heap, start);
    for (uintptr_t page = start; page - start < size; page += NIM_PAGE) {
        struct nim_chunk *chunk = chunk_at(nim, page);
        if (!chunk)
            continue;
        heap_deallocate(heap, page);
        for (uint32_t cell = 0; cell < chunk->acc; cell += chunk->size)
            heap_deallocate(heap, page + NIM_HEADER + cell);
        *chunk = (struct nim_chunk){NIM_UNWATCHED};
    }
}
