// All of a profile but its samples: what those refer to, which may come before them or after.
#ifndef FORMAT_PPROF_TABLES_H
#define FORMAT_PPROF_TABLES_H

#include "base/table/idmap.h"
#include "format/pprof/wire.h"
#include "stacks/caveats.h"

// Sample types, strings, mappings, locations and functions together. Large servers have 100,000s.
#define PPROF_MOST_ENTRIES 10000000

// Messages that are known by an id.
struct pprof_table {
    const char *noun;
    struct idmap indexes;
    VEC(struct span) messages;
};

// The spans point into `bytes`.
struct pprof_tables {
    struct span bytes;
    struct place place;
    VEC(struct span) types, strings;
    struct pprof_table mappings, locations, functions;
    uint64_t default_type; // a string
    int shift;             // as in value.h
    struct caveats caveats;
    bool mixes_files; // a comment says so
};

// Fails, blaming `place`, on damage, on two profiles joined, on one without sample types, and past
// the limit. The caller frees the tables in any case.
bool pprof_tables_read(struct pprof_tables *tables, struct span bytes, struct place place);

// Says that the message at `at`, which points into the profile, is damaged. Always fails.
bool pprof_tables_refuse(const struct pprof_tables *tables, const char *at);

// The end of a message about parts of the profile that do not agree: the likely cause, and its
// cure.
const char *pprof_tables_blame(const struct pprof_tables *tables);

// Reads a message that is part of the profile. Fails if it is damaged.
bool pprof_tables_numbers(const struct pprof_tables *tables, struct span message,
                          struct wire_numbers *numbers);

// Fails if there is no such string.
bool pprof_tables_string(const struct pprof_tables *tables, uint64_t index, struct span *string);

// The index in `table`, which is one of `tables`, of the message with this id; or NO_ID.
uint32_t pprof_tables_find(const struct pprof_tables *tables, const struct pprof_table *table,
                           uint64_t id);

// The same, but NO_ID comes after an error.
uint32_t pprof_tables_need(const struct pprof_tables *tables, const struct pprof_table *table,
                           uint64_t id);

void pprof_tables_free(struct pprof_tables *tables);

#endif
