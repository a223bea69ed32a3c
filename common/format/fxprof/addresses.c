#include "format/fxprof/addresses.h"

#include "base/table/idmap.h"

static void find_tables(struct fxprof_addresses *addresses, const json_t *holder)
{
    const json_t *frames = json_object_get(holder, "frameTable"),
                 *funcs = json_object_get(holder, "funcTable");
    if (!frames)
        return;
    uint32_t strings_owner =
        json_object_get(holder, "stringArray") ? (uint32_t)addresses->tables.count + 1 : 0;
    VEC_PUSH(addresses->tables,
             (struct fxprof_tables){
                 .address = fxprof_optional_column(frames, "address", FXPROF_FRAME_ADDRESS),
                 .func = fxprof_column(frames, "func"),
                 .frame_lib = fxprof_column(frames, "lib"),
                 .resource = fxprof_column(funcs, "resource"),
                 .resource_lib = fxprof_column(json_object_get(holder, "resourceTable"), "lib"),
                 .name = fxprof_column(funcs, "name"),
                 .strings = fxprof_table(addresses->profile, holder, "stringArray"),
                 .strings_owner = strings_owner,
             });
}

// False if the frame is not native code.
static bool address_of(const struct fxprof_addresses *addresses, const struct fxprof_tables *t,
                       size_t frame, struct fxprof_address *address)
{
    size_t func = json_index(fxprof_cell(t->func, frame));
    size_t lib =
        json_index(t->frame_lib.values
                       ? fxprof_cell(t->frame_lib, frame)
                       : fxprof_cell(t->resource_lib, json_index(fxprof_cell(t->resource, func))));
    *address =
        (struct fxprof_address){json_index(fxprof_cell(t->address, frame)), (uint32_t)lib, NO_ID};
    return lib < json_array_size(addresses->libs) && address->offset != SIZE_MAX;
}

static int compare_addresses(const void *left, const void *right)
{
    const struct fxprof_address *a = left, *b = right;
    return a->lib != b->lib ? compare_numbers(a->lib, b->lib)
                            : compare_numbers(a->offset, b->offset);
}

static void list_addresses(struct fxprof_addresses *addresses)
{
    struct idmap seen = {0};
    struct fxprof_address address;
    for (size_t i = 0; i < addresses->tables.count; i++) {
        const struct fxprof_tables *t = &addresses->tables.at[i];
        for (size_t frame = 0; frame < json_array_size(t->address.values); frame++) {
            if (!address_of(addresses, t, frame, &address))
                continue;
            struct idmap_key key = idmap_wide_key(address.lib, address.offset);
            if (idmap_add(&seen, key, addresses->list.count) == addresses->list.count)
                VEC_PUSH(addresses->list, address);
        }
    }
    idmap_free(&seen);
    mem_sort(addresses->list.at, addresses->list.count, sizeof address, compare_addresses);
}

bool fxprof_addresses_list(struct fxprof_addresses *addresses, const json_t *profile,
                           struct place place)
{
    const json_t *meta = json_object_get(profile, "meta"),
                 *threads = json_object_get(profile, "threads");
    addresses->profile = profile;
    addresses->libs = json_object_get(profile, "libs");
    if (!json_object_get(meta, "preprocessedProfileVersion") || !json_is_array(addresses->libs))
        return diag_error(place, "can add names only to processed profiles of version 41 or later; "
                                 "open this profile in the Firefox Profiler and save it again");
    find_tables(addresses, json_object_get(profile, "shared"));
    for (size_t i = 0; i < json_array_size(threads); i++)
        find_tables(addresses, json_array_get(threads, i));
    list_addresses(addresses);
    return true;
}

struct fxprof_address *fxprof_addresses_find(const struct fxprof_addresses *addresses,
                                             const struct fxprof_tables *tables, size_t frame)
{
    struct fxprof_address key;
    if (addresses->list.count == 0 || !address_of(addresses, tables, frame, &key))
        return NULL;
    return bsearch(&key, addresses->list.at, addresses->list.count, sizeof key, compare_addresses);
}

void fxprof_addresses_free(struct fxprof_addresses *addresses)
{
    free(addresses->tables.at);
    free(addresses->list.at);
    intern_free(&addresses->functions);
}
