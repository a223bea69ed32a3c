// A table from three 32-bit numbers to an id.
//
// Most names belong to one function, most functions have one caller, and so on. So the first key
// with each `index` is kept in an array, which is much kinder to the cache, and only the others
// are hashed.
#ifndef BASE_TABLE_IDMAP_H
#define BASE_TABLE_IDMAP_H

#include "base/mem.h"
#include "base/table/hash.h"

struct idmap_key {
    uint32_t index; // an id, or 0: memory grows with the largest
    uint32_t a, b;
};

// A key that ends in a 64-bit number, which may be of any size.
static inline struct idmap_key idmap_wide_key(uint32_t index, uint64_t number)
{
    return (struct idmap_key){index, (uint32_t)(number >> 32), (uint32_t)number};
}

struct idmap_slot {
    struct idmap_key key;
    uint32_t number; // the id plus one; 0 in a free slot
};

// It starts zeroed.
struct idmap {
    size_t count;
    VEC(struct idmap_slot) firsts;
    struct idmap_slot *slots;
    size_t slot_count, slots_used;
};

// The slow half of idmap_add.
uint32_t idmap_add_later(struct idmap *map, struct idmap_key key, size_t fresh);

// The id of `key`. A new key gets `fresh`, which is usually the length of the caller's array.
static inline uint32_t idmap_add(struct idmap *map, struct idmap_key key, size_t fresh)
{
    if (key.index < map->firsts.count) {
        const struct idmap_slot *first = &map->firsts.at[key.index];
        if (first->number && first->key.a == key.a && first->key.b == key.b)
            return first->number - 1;
    }
    return idmap_add_later(map, key, fresh);
}

// Gives `key` this id, whether or not it had one.
void idmap_set(struct idmap *map, struct idmap_key key, uint32_t id);

// The id of `key`, or NO_ID.
uint32_t idmap_find(const struct idmap *map, struct idmap_key key);

// Begins to load where `key` will be looked for.
void idmap_prefetch(const struct idmap *map, struct idmap_key key);

// Frees the slots, and leaves the map empty.
void idmap_free(struct idmap *map);

#endif
