#include "base/table/intern.h"

#include "base/table/hash.h"

struct intern_slot {
    uint32_t hash;
    uint32_t number; // the id plus one; 0 in a free slot
};

static struct intern_slot *probe(const struct intern *table, struct span string, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct intern_slot *slot = &table->slots[at & (table->slot_count - 1)];
        if (!slot->number ||
            (slot->hash == hash && span_equal(intern_get(table, slot->number - 1), string)))
            return slot;
    }
}

static void grow(struct intern *table)
{
    size_t count = MAX(table->slot_count * 2, 64);
    struct intern_slot *slots = mem_alloc_slots(count, sizeof *slots);
    for (size_t i = 0; i < table->slot_count; i++) {
        if (!table->slots[i].number)
            continue;
        size_t at = table->slots[i].hash;
        while (slots[at & (count - 1)].number)
            at++;
        slots[at & (count - 1)] = table->slots[i];
    }
    free(table->slots);
    table->slots = slots;
    table->slot_count = count;
}

uint32_t intern_add(struct intern *table, struct span string)
{
    if (table->strings.count * 4 >= table->slot_count * 3)
        grow(table);
    uint32_t hash = (uint32_t)hash_span(string);
    struct intern_slot *slot = probe(table, string, hash);
    if (!slot->number) {
        VEC_PUSH(table->strings, arena_copy(&table->arena, string));
        *slot = (struct intern_slot){hash, intern_count(table)};
    }
    return slot->number - 1;
}

void intern_prefetch(const struct intern *table, struct span string)
{
    if (intern_outgrows_cache(table))
        __builtin_prefetch(&table->slots[(uint32_t)hash_span(string) & (table->slot_count - 1)]);
}

// The first slot from `hash` on that has that hash or is free.
static const struct intern_slot *likely_slot(const struct intern *table, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        const struct intern_slot *slot = &table->slots[at & (table->slot_count - 1)];
        if (!slot->number || slot->hash == hash)
            return slot;
    }
}

// A lookup reads a slot, then a span, and then the bytes. Each loop starts one of those loads for
// all strings, and the next loop finds them done.
size_t intern_prefetch_batch(const struct intern *table, const struct span *strings, size_t count,
                             uint32_t *ids)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        ids[i] = (uint32_t)hash_span(strings[i]);
        __builtin_prefetch(&table->slots[ids[i] & (table->slot_count - 1)]);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t number = likely_slot(table, ids[i])->number;
        if (number) {
            ids[found++] = number - 1;
            __builtin_prefetch(&table->strings.at[number - 1]);
        }
    }
    // memcmp loads 32 bytes, and so often two cache lines, however short the string is.
    for (size_t i = 0; i < found; i++) {
        struct span string = intern_get(table, ids[i]);
        __builtin_prefetch(string.data);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the arena
        __builtin_prefetch((const void *)((uintptr_t)string.data + MAX(string.size, 31)));
    }
    return found;
}

uint32_t intern_split(struct intern *table, struct span *text, char separator, uint32_t previous)
{
    uint32_t id = id_table_get(&table->followers, previous);
    if (id != NO_ID && span_skip_field(text, intern_get(table, id), separator))
        return id;
    id = intern_add(table, span_split(text, separator));
    if (previous != NO_ID)
        id_table_set(&table->followers, previous, id);
    return id;
}

uint32_t intern_find(const struct intern *table, struct span string)
{
    if (!table->slot_count)
        return NO_ID;
    return probe(table, string, (uint32_t)hash_span(string))->number - 1;
}

void intern_free(struct intern *table)
{
    free(table->strings.at);
    free(table->slots);
    free(table->followers.at);
    arena_free(&table->arena);
    *table = (struct intern){0};
}
