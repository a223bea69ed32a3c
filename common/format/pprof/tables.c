#include "format/pprof/tables.h"

#include <inttypes.h>

#include "format/header.h"
#include "format/pprof/value.h"

#define DAMAGED "; the profile is cut off or damaged, so copy it again"
#define MISSING "; the profile is cut off, or was written incorrectly"

bool pprof_tables_refuse(const struct pprof_tables *tables, const char *at)
{
    return diag_error(tables->place,
                      "the field at offset %td runs past the end of its message" DAMAGED,
                      at - tables->bytes.data);
}

// Each profile's strings begin with the empty one.
const char *pprof_tables_blame(const struct pprof_tables *tables)
{
    size_t empty = 0;
    struct cursor profile = {tables->bytes};
    for (struct wire_field field; wire_next(&profile, &field);)
        empty += field.number == PROFILE_STRING && field.bytes.size == 0;
    return empty > 1 ? "pprof profiles cannot be concatenated, so pass the files separately"
                     : "the profile is damaged, or was written incorrectly";
}

bool pprof_tables_numbers(const struct pprof_tables *tables, struct span message,
                          struct wire_numbers *numbers)
{
    return wire_read_numbers(message, numbers) || pprof_tables_refuse(tables, message.data);
}

bool pprof_tables_string(const struct pprof_tables *tables, uint64_t index, struct span *string)
{
    if (index >= tables->strings.count)
        return diag_error(tables->place, "string %" PRIu64 " is missing" MISSING, index);
    *string = tables->strings.at[index];
    return true;
}

// Ids mostly count from 1, and the map is quickest for those, but they may be addresses.
static struct idmap_key key_of(const struct pprof_tables *tables, uint64_t id)
{
    bool is_small = id <= MIN(tables->bytes.size / sizeof(struct idmap_slot), PPROF_MOST_ENTRIES);
    return is_small ? (struct idmap_key){(uint32_t)id} : idmap_wide_key(0, id);
}

uint32_t pprof_tables_find(const struct pprof_tables *tables, const struct pprof_table *table,
                           uint64_t id)
{
    return idmap_find(&table->indexes, key_of(tables, id));
}

uint32_t pprof_tables_need(const struct pprof_tables *tables, const struct pprof_table *table,
                           uint64_t id)
{
    uint32_t index = pprof_tables_find(tables, table, id);
    if (index == NO_ID)
        diag_print_error(tables->place, "%s %" PRIu64 " is missing" MISSING, table->noun, id);
    return index;
}

static bool add_entry(struct pprof_tables *tables, struct pprof_table *table, struct span message)
{
    struct wire_numbers numbers;
    if (!pprof_tables_numbers(tables, message, &numbers))
        return false;
    uint64_t id = numbers.of[ENTRY_ID];
    size_t fresh = table->messages.count;
    if (idmap_add(&table->indexes, key_of(tables, id), fresh) != fresh)
        return diag_error(tables->place, "%s %" PRIu64 " is defined twice; %s", table->noun, id,
                          pprof_tables_blame(tables));
    VEC_PUSH(table->messages, message);
    return true;
}

static bool read_field(struct pprof_tables *tables, struct wire_field field)
{
    if (field.number == PROFILE_DEFAULT_TYPE)
        tables->default_type = field.value;
    if (field.number > PROFILE_STRING)
        return true;
    if (field.kind != WIRE_BYTES)
        return pprof_tables_refuse(tables, field.bytes.data);
    if (field.number == PROFILE_SAMPLE_TYPE)
        VEC_PUSH(tables->types, field.bytes);
    else if (field.number == PROFILE_STRING)
        VEC_PUSH(tables->strings, field.bytes);
    else if (field.number == PROFILE_MAPPING)
        return add_entry(tables, &tables->mappings, field.bytes);
    else if (field.number == PROFILE_LOCATION)
        return add_entry(tables, &tables->locations, field.bytes);
    else if (field.number == PROFILE_FUNCTION)
        return add_entry(tables, &tables->functions, field.bytes);
    return true;
}

static size_t count_entries(const struct pprof_tables *tables)
{
    return tables->types.count + tables->strings.count + tables->mappings.messages.count +
           tables->locations.messages.count + tables->functions.messages.count;
}

// A comment is of no other use, so one that is damaged is passed over.
static void read_comments(struct pprof_tables *tables)
{
    struct cursor profile = {tables->bytes};
    for (struct wire_field field; wire_next(&profile, &field);) {
        struct cursor list = {field.bytes};
        while (field.number == PROFILE_COMMENT && list.at < list.bytes.size && !list.overrun) {
            uint64_t index = wire_varint(&list);
            struct span comment =
                index < tables->strings.count ? tables->strings.at[index] : span_of("");
            tables->mixes_files |= span_is(comment, HEADER_MIXED_FILES);
            if (!header_take_caveat(comment, &tables->caveats))
                pprof_value_parse_shift(comment, &tables->shift);
        }
    }
}

bool pprof_tables_read(struct pprof_tables *tables, struct span bytes, struct place place)
{
    *tables = (struct pprof_tables){bytes, place, .mappings.noun = "mapping",
                                    .locations.noun = "location", .functions.noun = "function"};
    struct cursor profile = {bytes};
    size_t start = 0;
    bool has_comments = false;
    for (struct wire_field field; wire_next(&profile, &field); start = profile.at) {
        has_comments |= field.number == PROFILE_COMMENT;
        if (!read_field(tables, field))
            return false;
        if (count_entries(tables) > PPROF_MOST_ENTRIES)
            return diag_error(place, "the tables of the profile exceed the limit of %d entries",
                              PPROF_MOST_ENTRIES);
    }
    if (profile.overrun)
        return pprof_tables_refuse(tables, bytes.data + start);
    if (tables->types.count == 0)
        return diag_error(place, "the profile has no sample types" MISSING);
    if (has_comments)
        read_comments(tables);
    return true;
}

static void free_table(struct pprof_table *table)
{
    idmap_free(&table->indexes);
    free(table->messages.at);
}

void pprof_tables_free(struct pprof_tables *tables)
{
    free(tables->types.at);
    free(tables->strings.at);
    free_table(&tables->mappings);
    free_table(&tables->locations);
    free_table(&tables->functions);
}
