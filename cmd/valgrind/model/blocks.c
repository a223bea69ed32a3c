#include "blocks.h"

#include "map.h"

// Powers of two.
enum { CHUNK_BLOCKS = 1 << 14, FIRST_CHAINS = 1 << 12, REGION_BYTES = 1 << 16, ALIGNMENT = 16 };

static inline struct block *block_at(const struct blocks *blocks, uint32_t number)
{
    return &blocks->chunks[number / CHUNK_BLOCKS][number % CHUNK_BLOCKS];
}

// Only the region is hashed, so that neighbours in the program's memory share our cache lines too.
static inline uint32_t *chain_of(const struct blocks *blocks, uintptr_t address)
{
    size_t hash = (size_t)map_mix(0, address / REGION_BYTES) + address / ALIGNMENT;
    return &blocks->chains[hash & (blocks->chain_count - 1)];
}

// The link to the block at this address, or else the 0 at the end of its chain.
static inline uint32_t *link_to(const struct blocks *blocks, uintptr_t address)
{
    uint32_t *link = chain_of(blocks, address);
    while (*link && block_at(blocks, *link)->address != address)
        link = &block_at(blocks, *link)->next;
    return link;
}

static void link_block(struct blocks *blocks, uint32_t number)
{
    struct block *block = block_at(blocks, number);
    uint32_t *chain = chain_of(blocks, block->address);
    block->next = *chain;
    *chain = number;
}

static void free_chains(struct blocks *blocks)
{
    if (blocks->chains)
        host_release(blocks->chains, blocks->chain_count * sizeof *blocks->chains);
}

// No block is unused when the table grows.
static void grow_chains(struct blocks *blocks)
{
    free_chains(blocks);
    blocks->chain_count = blocks->chain_count ? 2 * blocks->chain_count : FIRST_CHAINS;
    blocks->chains = host_reserve(blocks->chain_count * sizeof *blocks->chains);
    for (uint32_t number = 1; number <= blocks->count; number++)
        link_block(blocks, number);
}

static uint32_t make_block(struct blocks *blocks)
{
    if (blocks->count == blocks->chain_count)
        grow_chains(blocks);
    uint32_t number = ++blocks->count, chunk = number / CHUNK_BLOCKS;
    if (number == 1 || number % CHUNK_BLOCKS == 0) {
        blocks->chunks =
            host_make_room(blocks->chunks, &blocks->chunk_capacity, chunk, sizeof(struct block *));
        blocks->chunks[chunk] = host_reserve(CHUNK_BLOCKS * sizeof(struct block));
    }
    return number;
}

struct block *blocks_find(const struct blocks *blocks, uintptr_t address)
{
    uint32_t number = blocks->count ? *link_to(blocks, address) : 0;
    return number ? block_at(blocks, number) : NULL;
}

void blocks_add(struct blocks *blocks, struct block block)
{
    uint32_t number = blocks->first_unused;
    if (number)
        blocks->first_unused = block_at(blocks, number)->next;
    else
        number = make_block(blocks);
    *block_at(blocks, number) = block;
    link_block(blocks, number);
}

struct block blocks_remove(struct blocks *blocks, uintptr_t address)
{
    uint32_t *link = blocks->count ? link_to(blocks, address) : NULL;
    if (!link || !*link)
        return (struct block){0};
    uint32_t number = *link;
    struct block removed = *block_at(blocks, number);
    *link = removed.next;
    *block_at(blocks, number) = (struct block){.next = blocks->first_unused};
    blocks->first_unused = number;
    return removed;
}

void blocks_free(struct blocks *blocks)
{
    for (uint32_t chunk = 0; blocks->count && chunk <= blocks->count / CHUNK_BLOCKS; chunk++)
        host_release(blocks->chunks[chunk], CHUNK_BLOCKS * sizeof(struct block));
    host_free(blocks->chunks);
    free_chains(blocks);
    *blocks = (struct blocks){0};
}
