// A hash table from a 64-bit key, which is not 0, to a 32-bit value.
#ifndef VALGRIND_MAP_H
#define VALGRIND_MAP_H

#include "host.h"

struct map_slot {
    uint64_t key;
    uint32_t value;
};

// It starts zeroed.
struct map {
    struct map_slot *slots;
    size_t slot_count, used;
};

// The golden ratio in 64 bits, which spreads keys that differ by even steps, as addresses do.
#define MAP_SPREAD 0x9e3779b97f4a7c15U

// Adds a number to a hash, for making one key of many.
static inline uint64_t map_mix(uint64_t hash, uint64_t number)
{
    hash = (hash ^ number) * MAP_SPREAD;
    return hash ^ hash >> 32;
}

// The slot that holds `key`, or else the free one that would. The map must have slots.
static inline struct map_slot *map_probe(const struct map *map, uint64_t key)
{
    for (size_t at = (size_t)(key * MAP_SPREAD >> 32);; at++) {
        struct map_slot *slot = &map->slots[at & (map->slot_count - 1)];
        if (slot->key == key || slot->key == 0)
            return slot;
    }
}

// The value of `key`, or 0.
static inline uint32_t map_get(const struct map *map, uint64_t key)
{
    return map->used ? map_probe(map, key)->value : 0;
}

// Gives `key` this value, whether or not it had one. Slots may move.
void map_set(struct map *map, uint64_t key, uint32_t value);

// Frees the slots, and leaves the map empty.
void map_free(struct map *map);

#endif
