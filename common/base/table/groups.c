#include "base/table/groups.h"

#include "base/mem.h"

static uint32_t key_at(const void *items, size_t offset)
{
    uint32_t key;
    memcpy(&key, (const char *)items + offset, sizeof key);
    return key;
}

struct groups groups_make(const void *items, size_t count, size_t size, size_t key_offset,
                          size_t key_count)
{
    struct groups groups = {mem_alloc(key_count + 1, sizeof(uint32_t)),
                            mem_alloc(count, sizeof(uint32_t))};
    for (size_t i = 0; i < count; i++)
        groups.start[key_at(items, i * size + key_offset)]++;
    for (size_t key = 0; key < key_count; key++)
        groups.start[key + 1] += groups.start[key];
    // Each start is now the end of its group; filling from the back moves it to the front.
    for (size_t i = count; i-- > 0;)
        groups.members[--groups.start[key_at(items, i * size + key_offset)]] = (uint32_t)i;
    return groups;
}

void groups_free(struct groups *groups)
{
    free(groups->start);
    free(groups->members);
}
