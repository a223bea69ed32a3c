// Names in a callgrind body, and the ids that abbreviate them:
//
//     fn=main        a name
//     fn=(1) main    the same, and from here on (1) stands for it
//     fn=(1)
#include "format/callgrind/parser.h"

#include "stacks/frame.h"

uint32_t callgrind_unknown_name(struct run *run)
{
    return intern_add(&run->graph.names, span_of(FRAME_UNKNOWN));
}

static void define_alias(struct aliases *aliases, uint64_t id, uint32_t name)
{
    if (id < SMALL_ALIASES)
        id_table_set(&aliases->small, id, name);
    else
        idmap_set(&aliases->large, idmap_wide_key(0, id), name);
}

static uint32_t find_alias(const struct aliases *aliases, uint64_t id)
{
    if (id < SMALL_ALIASES)
        return id_table_get(&aliases->small, id);
    return idmap_find(&aliases->large, idmap_wide_key(0, id));
}

static uint32_t resolve_alias(struct parser *parser, const struct aliases *aliases, uint64_t id)
{
    uint32_t name = find_alias(aliases, id);
    if (name != NO_ID)
        return name;
    note_damage(parser, &parser->run.unknown_ids, id);
    return callgrind_unknown_name(&parser->run);
}

bool callgrind_read_name(struct parser *parser, struct span line, struct aliases *aliases,
                         uint32_t *name)
{
    struct span text = span_trim(input_strip_line(line)), rest = text;
    if (span_ends(text, CALLGRIND_MARKER))
        return false;
    uint64_t id = 0;
    bool has_id = span_skip(&rest, "(") && span_to_number(span_skip_while(&rest, is_digit), &id) &&
                  span_skip(&rest, ")");
    if (has_id)
        text = span_trim(rest);
    // "(1) " defines an empty name, as some profilers' files have, unless (1) is defined already.
    bool id_alone = has_id && text.size == 0;
    if (id_alone && (!span_contains(line, ") ") || find_alias(aliases, id) != NO_ID)) {
        *name = resolve_alias(parser, aliases, id);
    } else {
        *name = intern_add(&parser->run.graph.names, text);
        if (has_id)
            define_alias(aliases, id, *name);
    }
    return true;
}

void callgrind_free_aliases(struct aliases *aliases)
{
    free(aliases->small.at);
    idmap_free(&aliases->large);
}
