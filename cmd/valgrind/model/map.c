#include "map.h"

// A power of two, as map_probe needs.
enum { FIRST_SLOTS = 64 };

static void grow(struct map *map)
{
    struct map old = *map;
    map->slot_count = old.slot_count ? 2 * old.slot_count : FIRST_SLOTS;
    map->slots = host_reserve(map->slot_count * sizeof *map->slots);
    for (size_t i = 0; i < old.slot_count; i++)
        if (old.slots[i].key)
            *map_probe(map, old.slots[i].key) = old.slots[i];
    map_free(&old);
}

void map_set(struct map *map, uint64_t key, uint32_t value)
{
    if (3 * map->used >= 2 * map->slot_count)
        grow(map);
    struct map_slot *slot = map_probe(map, key);
    map->used += slot->key == 0;
    *slot = (struct map_slot){key, value};
}

void map_free(struct map *map)
{
    if (map->slots)
        host_release(map->slots, map->slot_count * sizeof *map->slots);
    *map = (struct map){0};
}
