//     request:  {"memoryMap": [["libc.so.6", "EC61AC93..."]], "stacks": [[[0, 8800]]]}
//     answer:   {"results": [{"stacks": [[{"module": "libc.so.6", "module_offset": "0x2260",
//                                          "function": "openaux"}]]}]}
#include "format/fxprof/server.h"

#include "base/io/json_bytes.h"
#include "base/table/idmap.h"
#include "names/syntax.h"

// As the request spells it: a server takes only UTF-8.
static json_t *lib_field(const struct fxprof_addresses *addresses, size_t lib, const char *field)
{
    struct buf bytes = {0};
    json_t *string = json_from_span(
        json_bytes_of(json_object_get(json_array_get(addresses->libs, lib), field), &bytes));
    buf_free(&bytes);
    return string;
}

json_t *fxprof_server_request(const struct fxprof_addresses *addresses)
{
    json_t *map = json_array(), *frames = json_array();
    for (size_t lib = 0; lib < json_array_size(addresses->libs); lib++)
        json_array_append_new(map, json_pack("[oo]", lib_field(addresses, lib, "debugName"),
                                             lib_field(addresses, lib, "breakpadId")));
    for (size_t i = 0; i < addresses->list.count; i++)
        json_array_append_new(frames, json_pack("[II]", (json_int_t)addresses->list.at[i].lib,
                                                (json_int_t)addresses->list.at[i].offset));
    return json_pack("{so s[o]}", "memoryMap", map, "stacks", frames);
}

static const json_t *frames_of_answer(const json_t *answer)
{
    return json_array_get(
        json_object_get(json_array_get(json_object_get(answer, "results"), 0), "stacks"), 0);
}

bool fxprof_server_check_answer(const json_t *answer, struct place place)
{
    struct span complaint = json_span(json_object_get(answer, "error"));
    if (complaint.size)
        return diag_error(place, "the symbol server returned an error: %.*s", SPAN_SHOW(complaint));
    if (!json_is_array(frames_of_answer(answer)))
        return diag_error(
            place, "this is not a reply from a symbol server: it has no results[0].stacks[0]");
    return true;
}

// An answer names a library only by its file name, which two may share.
struct server_modules {
    struct intern names;
    uint32_t *of_lib;
    struct idmap addresses; // by name and offset, the first
    struct buf scratch;
};

static struct server_modules list_modules(const struct fxprof_addresses *addresses)
{
    struct server_modules modules = {.of_lib = mem_alloc_ids(json_array_size(addresses->libs))};
    for (size_t lib = 0; lib < json_array_size(addresses->libs); lib++) {
        json_t *name = lib_field(addresses, lib, "debugName");
        modules.of_lib[lib] = intern_add(&modules.names, json_span(name));
        json_decref(name);
    }
    for (size_t i = 0; i < addresses->list.count; i++) {
        struct fxprof_address address = addresses->list.at[i];
        idmap_add(&modules.addresses, idmap_wide_key(modules.of_lib[address.lib], address.offset),
                  i);
    }
    return modules;
}

// An index of the addresses, or NO_ID. The answer's order, which is that of the request, tells
// libraries of one name apart.
static uint32_t match_frame(const struct fxprof_addresses *addresses,
                            struct server_modules *modules, const json_t *frame, size_t position)
{
    struct span digits = json_span(json_object_get(frame, "module_offset"));
    if (!name_is_address(digits))
        return NO_ID;
    uint64_t offset = strtoull(digits.data, NULL, 16);
    uint32_t module = intern_find(
        &modules->names, json_bytes_of(json_object_get(frame, "module"), &modules->scratch));
    if (position < addresses->list.count) {
        struct fxprof_address asked = addresses->list.at[position];
        if (asked.offset == offset && modules->of_lib[asked.lib] == module)
            return (uint32_t)position;
    }
    return idmap_find(&modules->addresses, idmap_wide_key(module, offset));
}

bool fxprof_server_take_answer(struct fxprof_addresses *addresses, const json_t *answer,
                               struct place place)
{
    const json_t *frames = frames_of_answer(answer);
    struct server_modules modules = list_modules(addresses);
    size_t matched = 0;
    for (size_t i = 0; i < json_array_size(frames); i++) {
        const json_t *frame = json_array_get(frames, i);
        struct span function = json_span(json_object_get(frame, "function"));
        uint32_t address = match_frame(addresses, &modules, frame, i);
        matched += address != NO_ID;
        if (address != NO_ID && function.size)
            addresses->list.at[address].function = intern_add(&addresses->functions, function);
    }
    intern_free(&modules.names);
    free(modules.of_lib);
    idmap_free(&modules.addresses);
    buf_free(&modules.scratch);
    if (matched == 0 && addresses->list.count && json_array_size(frames))
        return diag_error(
            place,
            "the symbol server's reply is for another profile; make a new request with --query");
    return true;
}
