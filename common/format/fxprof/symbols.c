// A raw profile has one func for each address, and the viewer merges calls by func. So the frames
// of one function are all pointed at the func of the first.
#include "format/fxprof/symbols.h"

#include <inttypes.h>

#include "base/io/json_bytes.h"
#include "base/table/idmap.h"
#include "format/fxprof/server.h"
#include "names/syntax.h"

struct symbols_namer {
    struct fxprof_addresses *addresses;
    struct idmap funcs;      // by function, library and tables: the func that serves it
    struct idmap strings;    // by function and the strings' owner: where its name was added
    uint64_t named, unnamed; // addresses that had no name before
};

// A func that already has a name may serve many addresses, and is left alone.
static bool is_raw(const struct fxprof_tables *t, size_t func)
{
    struct span name =
        json_span(json_array_get(t->strings, json_index(fxprof_cell(t->name, func))));
    return name.size <= strlen("0xffffffffffffffff") && name_is_address(name);
}

static void rename_func(struct symbols_namer *namer, const struct fxprof_tables *t, size_t func,
                        uint32_t function)
{
    size_t fresh = json_array_size(t->strings);
    uint32_t string =
        idmap_add(&namer->strings, (struct idmap_key){function, t->strings_owner}, fresh);
    if (string == fresh)
        json_array_append_new(t->strings,
                              json_from_span(intern_get(&namer->addresses->functions, function)));
    json_array_set_new(t->name.values, func, json_integer(string));
}

static void name_frames(struct symbols_namer *namer, uint32_t tables)
{
    const struct fxprof_tables *t = &namer->addresses->tables.at[tables];
    struct id_table renamed = {0}; // by func, the one that took its place
    for (size_t frame = 0; frame < json_array_size(t->address.values); frame++) {
        size_t func = json_index(fxprof_cell(t->func, frame));
        struct fxprof_address *address = fxprof_addresses_find(namer->addresses, t, frame);
        if (id_table_get(&renamed, func) == NO_ID && address && is_raw(t, func)) {
            bool has_name = address->function != NO_ID;
            namer->named += !address->counted && has_name;
            namer->unnamed += !address->counted && !has_name;
            address->counted = true;
            if (!has_name)
                continue;
            struct idmap_key function = {address->function, address->lib, tables};
            id_table_set(&renamed, func, idmap_add(&namer->funcs, function, func));
            if (renamed.at[func] == func)
                rename_func(namer, t, func, address->function);
        }
        if (id_table_get(&renamed, func) != NO_ID)
            json_array_set_new(t->func.values, frame, json_integer(renamed.at[func]));
    }
    free(renamed.at);
}

static bool apply_answer(struct fxprof_addresses *addresses, const json_t *answer,
                         struct place place)
{
    if (!fxprof_server_take_answer(addresses, answer, place))
        return false;
    struct symbols_namer namer = {addresses};
    for (uint32_t i = 0; i < addresses->tables.count; i++)
        name_frames(&namer, i);
    json_object_set_new(json_object_get(addresses->profile, "meta"), "symbolicated", json_true());
    diag_note("addresses given a name: %" PRIu64 "; left without a name: %" PRIu64, namer.named,
              namer.unnamed);
    idmap_free(&namer.funcs);
    idmap_free(&namer.strings);
    return true;
}

bool fxprof_symbolicate(struct input *in, void *context)
{
    const struct fxprof_symbolicator *symbolicator = context;
    const json_t *answer = symbolicator->answer;
    struct fxprof_scan scan = {0};
    struct fxprof_document document = {0};
    struct fxprof_addresses addresses = {0};
    bool ok = fxprof_load(in, &scan, &document) && fxprof_check_end(in) &&
              fxprof_addresses_list(&addresses, fxprof_profile(&document), in->place);
    if (ok && scan.mark == FXPROF_UNSYMBOLICATED && scan.addresses && addresses.list.count == 0)
        diag_warn(in->place,
                  "no frame has both a library and a numeric address, so none can be named");
    ok = ok && (!answer || apply_answer(&addresses, answer, in->place)) && diag_flush();
    if (ok) {
        if (answer)
            fxprof_document_write(&document, symbolicator->out);
        else
            json_write_new(fxprof_server_request(&addresses), symbolicator->out);
        buf_add_char(&symbolicator->out->buf, '\n');
    }
    fxprof_addresses_free(&addresses);
    fxprof_document_free(&document);
    return ok;
}

bool fxprof_read_answer(struct input *in, void *context)
{
    struct fxprof_symbolicator *symbolicator = context;
    struct span text;
    if (!input_rest(in, &text) || !input_check_encoding(in, input_wide_encoding(text)))
        return false;
    text = input_strip_line(text);
    json_error_t error;
    json_setup();
    symbolicator->answer = json_bytes_load(text, 0, &error);
    if (!symbolicator->answer)
        return diag_error(
            in->place, "invalid JSON at offset %d: %s; send the request to the symbol server again",
            error.position, error.text);
    return fxprof_server_check_answer(symbolicator->answer, in->place);
}
