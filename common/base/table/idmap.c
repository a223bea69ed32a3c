#include "base/table/idmap.h"

static bool holds_or_is_free(const struct idmap_slot *slot, struct idmap_key key)
{
    return !slot->number ||
           (slot->key.index == key.index && slot->key.a == key.a && slot->key.b == key.b);
}

static uint64_t hash_key(struct idmap_key key)
{
    return hash_words((uint64_t)key.index << 32 | key.a, key.b);
}

static struct idmap_slot *probe(const struct idmap *map, struct idmap_key key)
{
    for (size_t at = hash_key(key);; at++) {
        struct idmap_slot *slot = &map->slots[at & (map->slot_count - 1)];
        if (holds_or_is_free(slot, key))
            return slot;
    }
}

static void grow(struct idmap *map)
{
    struct idmap old = *map;
    map->slot_count = MAX(old.slot_count * 2, 64);
    map->slots = mem_alloc_slots(map->slot_count, sizeof *map->slots);
    for (size_t i = 0; i < old.slot_count; i++)
        if (old.slots[i].number)
            *probe(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

// The slot of `key`. A new key gets `fresh`.
static inline struct idmap_slot *claim(struct idmap *map, struct idmap_key key, size_t fresh)
{
    while (map->firsts.count <= key.index)
        VEC_PUSH(map->firsts, (struct idmap_slot){{0}});
    struct idmap_slot *slot = &map->firsts.at[key.index];
    if (!holds_or_is_free(slot, key)) {
        if (map->slots_used * 4 >= map->slot_count * 3)
            grow(map);
        slot = probe(map, key);
        map->slots_used += !slot->number;
    }
    if (!slot->number) {
        *slot = (struct idmap_slot){key, (uint32_t)fresh + 1};
        map->count++;
    }
    return slot;
}

uint32_t idmap_add_later(struct idmap *map, struct idmap_key key, size_t fresh)
{
    return claim(map, key, fresh)->number - 1;
}

void idmap_set(struct idmap *map, struct idmap_key key, uint32_t id)
{
    claim(map, key, id)->number = id + 1;
}

uint32_t idmap_find(const struct idmap *map, struct idmap_key key)
{
    if (key.index >= map->firsts.count)
        return NO_ID;
    const struct idmap_slot *first = &map->firsts.at[key.index];
    if (holds_or_is_free(first, key))
        return first->number - 1;
    return map->slots_used ? probe(map, key)->number - 1 : NO_ID;
}

void idmap_prefetch(const struct idmap *map, struct idmap_key key)
{
    if (key.index < map->firsts.count)
        __builtin_prefetch(&map->firsts.at[key.index]);
    // A search often runs on into the next cache line.
    for (size_t step = 0; map->slots && step < 2; step++)
        __builtin_prefetch(&map->slots[(hash_key(key) + 3 * step) & (map->slot_count - 1)]);
}

void idmap_free(struct idmap *map)
{
    free(map->firsts.at);
    free(map->slots);
    *map = (struct idmap){0};
}
