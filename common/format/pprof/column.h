// Picks the one of a profile's sample types that is counted. Each sample has a value for each.
#ifndef FORMAT_PPROF_COLUMN_H
#define FORMAT_PPROF_COLUMN_H

#include "base/table/intern.h"
#include "format/pprof/tables.h"
#include "stacks/unit.h"

// The spans point into the profile.
struct pprof_column {
    size_t index;
    struct span name;
    struct unit unit;
    bool has_twin; // another type has the same unit, so the unit does not say what was counted
};

// Fails on damage.
bool pprof_column_read(const struct pprof_tables *tables, size_t index,
                       struct pprof_column *column);

// Takes the type that the user has `wanted`, as base/text/choice.h says. If that is NULL, takes the
// one called `earlier`, or else the profile's default, or else its last. Fails on damage, and if
// there is none such.
bool pprof_column_choose(const struct pprof_tables *tables, const char *wanted, struct span earlier,
                         struct pprof_column *column);

// Adds the names of all types to `names`, the default's first. Fails on damage.
bool pprof_column_list(const struct pprof_tables *tables, struct intern *names);

// Adds the names of the types but that at index `except`, for a message. They have been chosen
// from.
void pprof_column_add_names(struct buf *out, const struct pprof_tables *tables, size_t except);

#endif
