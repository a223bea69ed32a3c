// Items grouped by a small key, in linear time: the calls of each caller, say.
#ifndef BASE_TABLE_GROUPS_H
#define BASE_TABLE_GROUPS_H

#include <stddef.h>
#include <stdint.h>

// The indexes of the items with key k are members[start[k]] up to members[start[k + 1]].
struct groups {
    uint32_t *start;
    uint32_t *members;
};

// Groups `count` structures of `size` bytes by the uint32_t at `key_offset`, which is below
// `key_count`. Within a group the items keep their order.
struct groups groups_make(const void *items, size_t count, size_t size, size_t key_offset,
                          size_t key_count);

// The same for a VEC of `type`, by one of its fields.
#define GROUPS_BY(vec, type, field, key_count)                                                     \
    groups_make((vec).at, (vec).count, sizeof(type), offsetof(type, field), key_count)

void groups_free(struct groups *groups);

#endif
