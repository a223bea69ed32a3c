// The native frames of a raw profile, each of which is an offset in a library.
#ifndef FORMAT_FXPROF_ADDRESSES_H
#define FORMAT_FXPROF_ADDRESSES_H

#include "base/table/intern.h"
#include "format/fxprof/tables.h"

struct fxprof_address {
    uint64_t offset;
    uint32_t lib;
    uint32_t function; // in `functions`, or NO_ID
    bool counted;      // as named or left without a name
};

// The tables of one thread, or the shared ones.
struct fxprof_tables {
    struct fxprof_column address, func, frame_lib, resource, resource_lib, name;
    json_t *strings;
    uint32_t strings_owner; // the same for all tables that use the shared strings
};

// It starts zeroed, and borrows from the profile.
struct fxprof_addresses {
    const json_t *profile, *libs;
    VEC(struct fxprof_tables) tables;
    VEC(struct fxprof_address) list; // distinct and sorted
    struct intern functions;         // the names that a server has given
};

// Finds the tables and their addresses. Fails, blaming `place`, on a layout that has none.
bool fxprof_addresses_list(struct fxprof_addresses *addresses, const json_t *profile,
                           struct place place);

// The entry of `list` for a row of the frame table, or NULL if that is not native code.
struct fxprof_address *fxprof_addresses_find(const struct fxprof_addresses *addresses,
                                             const struct fxprof_tables *tables, size_t frame);

void fxprof_addresses_free(struct fxprof_addresses *addresses);

#endif
