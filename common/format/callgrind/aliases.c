#include "format/callgrind/aliases.h"

#include "format/callgrind/header.h"
#include "stacks/frame.h"

// Larger ids go to a hash table, so that one wild number cannot claim gigabytes.
#define SMALL_ALIASES (1U << 22)

uint32_t callgrind_unknown_name(struct intern *names)
{
    return intern_add(names, span_of(FRAME_UNKNOWN));
}

static void define_alias(struct callgrind_aliases *aliases, uint64_t id, uint32_t name)
{
    if (id < SMALL_ALIASES)
        id_table_set(&aliases->small, id, name);
    else
        idmap_set(&aliases->large, idmap_wide_key(0, id), name);
}

static uint32_t find_alias(const struct callgrind_aliases *aliases, uint64_t id)
{
    if (id < SMALL_ALIASES)
        return id_table_get(&aliases->small, id);
    return idmap_find(&aliases->large, idmap_wide_key(0, id));
}

bool callgrind_read_name(struct span line, struct callgrind_aliases *aliases, struct intern *names,
                         struct callgrind_damage *damage, uint32_t *name)
{
    struct span text = span_trim(input_strip_line(line)), rest = text;
    if (span_ends(text, CALLGRIND_MARKER))
        return false;
    uint64_t id = 0;
    bool has_id = span_skip(&rest, "(") && span_skip_number(&rest, &id) && span_skip(&rest, ")");
    if (has_id)
        text = span_trim(rest);
    // "(1) " defines an empty name, as some profilers' files have, unless (1) is defined already.
    bool id_alone = has_id && text.size == 0;
    if (id_alone && (!span_contains(line, ") ") || find_alias(aliases, id) != NO_ID)) {
        if ((*name = find_alias(aliases, id)) == NO_ID) {
            callgrind_damage_note(damage, &damage->unknown_ids, id);
            *name = callgrind_unknown_name(names);
        }
    } else {
        *name = intern_add(names, text);
        if (has_id && aliases->keeping && find_alias(aliases, id) != NO_ID)
            VEC_PUSH(aliases->replaced, (struct callgrind_alias){id, find_alias(aliases, id)});
        if (has_id)
            define_alias(aliases, id, *name);
    }
    return true;
}

void callgrind_aliases_keep(struct callgrind_aliases *aliases)
{
    aliases->keeping = true;
    aliases->replaced.count = 0;
}

void callgrind_aliases_restore(struct callgrind_aliases *aliases)
{
    for (; aliases->replaced.count; aliases->replaced.count--)
        define_alias(aliases, VEC_LAST(aliases->replaced).id, VEC_LAST(aliases->replaced).name);
}

void callgrind_aliases_free(struct callgrind_aliases *aliases)
{
    free(aliases->replaced.at);
    free(aliases->small.at);
    idmap_free(&aliases->large);
}
