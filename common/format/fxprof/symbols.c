//     request:  {"memoryMap": [["libc.so.6", "EC61AC93..."]], "stacks": [[[0, 8800]]]}
//     answer:   {"results": [{"stacks": [[{"module": "libc.so.6", "module_offset": "0x2260",
//                                          "function": "openaux"}]]}]}
//
// A raw profile has one func for each address, and the viewer merges calls by func. So the frames
// of one function are all pointed at the func of the first.
#include "format/fxprof/symbols.h"

#include <inttypes.h>

#include "base/idmap.h"
#include "base/intern.h"
#include "format/fxprof/bytes.h"
#include "format/fxprof/tables.h"
#include "stacks/frame.h"

struct address {
    uint64_t offset;
    uint32_t lib;
    uint32_t function; // in `functions`, or NO_ID
    bool counted;
};

// The tables of one thread, or the shared ones.
struct tables {
    struct fxprof_column address, func, frame_lib, resource, resource_lib, name;
    json_t *strings;
    uint32_t strings_owner; // the same for all tables that use the shared strings
};

struct job {
    struct fxprof_document document;
    const json_t *profile, *libs;
    VEC(struct tables) tables;
    VEC(struct address) addresses; // distinct and sorted
    struct intern functions;       // the names in the answer
    struct idmap funcs;            // by function, library and tables: the func that serves it
    struct idmap strings;          // by function and the strings' owner: where its name was added
    uint64_t named, unnamed;       // addresses that had no name before
};

static void find_tables(struct job *job, const json_t *holder)
{
    const json_t *frames = json_object_get(holder, "frameTable"),
                 *funcs = json_object_get(holder, "funcTable");
    if (!frames)
        return;
    uint32_t strings_owner =
        json_object_get(holder, "stringArray") ? (uint32_t)job->tables.count + 1 : 0;
    VEC_PUSH(job->tables,
             (struct tables){
                 .address = fxprof_column(frames, "address"),
                 .func = fxprof_column(frames, "func"),
                 .frame_lib = fxprof_column(frames, "lib"),
                 .resource = fxprof_column(funcs, "resource"),
                 .resource_lib = fxprof_column(json_object_get(holder, "resourceTable"), "lib"),
                 .name = fxprof_column(funcs, "name"),
                 .strings = fxprof_table(job->profile, holder, "stringArray"),
                 .strings_owner = strings_owner,
             });
}

// False if the frame is not native code.
static bool address_of(const struct job *job, const struct tables *t, size_t frame,
                       struct address *address)
{
    size_t func = json_index(fxprof_cell(t->func, frame));
    size_t lib =
        json_index(t->frame_lib.values
                       ? fxprof_cell(t->frame_lib, frame)
                       : fxprof_cell(t->resource_lib, json_index(fxprof_cell(t->resource, func))));
    *address = (struct address){json_index(fxprof_cell(t->address, frame)), (uint32_t)lib, NO_ID};
    return lib < json_array_size(job->libs) && address->offset != SIZE_MAX;
}

static int compare_addresses(const void *left, const void *right)
{
    const struct address *a = left, *b = right;
    return a->lib != b->lib ? compare_numbers(a->lib, b->lib)
                            : compare_numbers(a->offset, b->offset);
}

static struct address *find_address(const struct job *job, struct address key)
{
    return job->addresses.count ? bsearch(&key, job->addresses.at, job->addresses.count, sizeof key,
                                          compare_addresses)
                                : NULL;
}

static void list_addresses(struct job *job)
{
    struct idmap seen = {0};
    struct address address;
    for (size_t i = 0; i < job->tables.count; i++) {
        const struct tables *t = &job->tables.at[i];
        for (size_t frame = 0; frame < json_array_size(t->address.values); frame++) {
            if (!address_of(job, t, frame, &address))
                continue;
            struct idmap_key key = idmap_wide_key(address.lib, address.offset);
            if (idmap_add(&seen, key, job->addresses.count) == job->addresses.count)
                VEC_PUSH(job->addresses, address);
        }
    }
    idmap_free(&seen);
    mem_sort(job->addresses.at, job->addresses.count, sizeof address, compare_addresses);
}

// As the request spells it: a server takes only UTF-8.
static json_t *lib_field(const struct job *job, size_t lib, const char *field)
{
    struct buf bytes = {0};
    json_t *string = json_from_span(
        fxprof_bytes_of(json_object_get(json_array_get(job->libs, lib), field), &bytes));
    buf_free(&bytes);
    return string;
}

static json_t *make_request(const struct job *job)
{
    json_t *map = json_array(), *frames = json_array();
    for (size_t lib = 0; lib < json_array_size(job->libs); lib++)
        json_array_append_new(map, json_pack("[oo]", lib_field(job, lib, "debugName"),
                                             lib_field(job, lib, "breakpadId")));
    for (size_t i = 0; i < job->addresses.count; i++)
        json_array_append_new(frames, json_pack("[II]", (json_int_t)job->addresses.at[i].lib,
                                                (json_int_t)job->addresses.at[i].offset));
    return json_pack("{so s[o]}", "memoryMap", map, "stacks", frames);
}

static const json_t *frames_of_answer(const json_t *answer)
{
    return json_array_get(
        json_object_get(json_array_get(json_object_get(answer, "results"), 0), "stacks"), 0);
}

// An answer names a library only by its file name, which two may share.
struct modules {
    struct intern names;
    uint32_t *of_lib;
    struct idmap addresses; // by name and offset, the first
    struct buf scratch;
};

static struct modules list_modules(const struct job *job)
{
    struct modules modules = {.of_lib = mem_alloc_ids(json_array_size(job->libs))};
    for (size_t lib = 0; lib < json_array_size(job->libs); lib++) {
        json_t *name = lib_field(job, lib, "debugName");
        modules.of_lib[lib] = intern_add(&modules.names, json_span(name));
        json_decref(name);
    }
    for (size_t i = 0; i < job->addresses.count; i++) {
        struct address address = job->addresses.at[i];
        idmap_add(&modules.addresses, idmap_wide_key(modules.of_lib[address.lib], address.offset),
                  i);
    }
    return modules;
}

// An index of the addresses, or NO_ID. The answer's order, which is that of the request, tells
// libraries of one name apart.
static uint32_t match_frame(const struct job *job, struct modules *modules, const json_t *frame,
                            size_t position)
{
    struct span digits = json_span(json_object_get(frame, "module_offset"));
    if (!frame_is_address(digits))
        return NO_ID;
    uint64_t offset = strtoull(digits.data, NULL, 16);
    uint32_t module = intern_find(
        &modules->names, fxprof_bytes_of(json_object_get(frame, "module"), &modules->scratch));
    if (position < job->addresses.count) {
        struct address asked = job->addresses.at[position];
        if (asked.offset == offset && modules->of_lib[asked.lib] == module)
            return (uint32_t)position;
    }
    return idmap_find(&modules->addresses, idmap_wide_key(module, offset));
}

static bool take_answer(struct job *job, const json_t *frames, struct place place)
{
    struct modules modules = list_modules(job);
    size_t matched = 0;
    for (size_t i = 0; i < json_array_size(frames); i++) {
        const json_t *frame = json_array_get(frames, i);
        struct span function = json_span(json_object_get(frame, "function"));
        uint32_t address = match_frame(job, &modules, frame, i);
        matched += address != NO_ID;
        if (address != NO_ID && function.size)
            job->addresses.at[address].function = intern_add(&job->functions, function);
    }
    intern_free(&modules.names);
    free(modules.of_lib);
    idmap_free(&modules.addresses);
    buf_free(&modules.scratch);
    if (matched == 0 && job->addresses.count && json_array_size(frames))
        return diag_error(place, "the answer is for another profile; ask again with --query");
    return true;
}

// A func that already has a name may serve many addresses, and is left alone.
static bool is_raw(const struct tables *t, size_t func)
{
    struct span name =
        json_span(json_array_get(t->strings, json_index(fxprof_cell(t->name, func))));
    return name.size <= strlen("0xffffffffffffffff") && frame_is_address(name);
}

static void rename_func(struct job *job, const struct tables *t, size_t func, uint32_t function)
{
    size_t fresh = json_array_size(t->strings);
    uint32_t string =
        idmap_add(&job->strings, (struct idmap_key){function, t->strings_owner}, fresh);
    if (string == fresh)
        json_array_append_new(t->strings, json_from_span(intern_get(&job->functions, function)));
    json_array_set_new(t->name.values, func, json_integer(string));
}

static void name_frames(struct job *job, uint32_t tables)
{
    const struct tables *t = &job->tables.at[tables];
    struct id_table renamed = {0}; // by func, the one that took its place
    struct address key;
    for (size_t frame = 0; frame < json_array_size(t->address.values); frame++) {
        size_t func = json_index(fxprof_cell(t->func, frame));
        struct address *address = address_of(job, t, frame, &key) ? find_address(job, key) : NULL;
        if (id_table_get(&renamed, func) == NO_ID && address && is_raw(t, func)) {
            bool has_name = address->function != NO_ID;
            job->named += !address->counted && has_name;
            job->unnamed += !address->counted && !has_name;
            address->counted = true;
            if (!has_name)
                continue;
            struct idmap_key function = {address->function, key.lib, tables};
            id_table_set(&renamed, func, idmap_add(&job->funcs, function, func));
            if (renamed.at[func] == func)
                rename_func(job, t, func, address->function);
        }
        if (id_table_get(&renamed, func) != NO_ID)
            json_array_set_new(t->func.values, frame, json_integer(renamed.at[func]));
    }
    free(renamed.at);
}

static bool apply_answer(struct job *job, const json_t *answer, struct place place)
{
    if (!take_answer(job, frames_of_answer(answer), place))
        return false;

    for (uint32_t i = 0; i < job->tables.count; i++)
        name_frames(job, i);
    json_object_set_new(json_object_get(job->profile, "meta"), "symbolicated", json_true());
    diag_note("addresses named: %" PRIu64 "; left without a name: %" PRIu64, job->named,
              job->unnamed);
    return true;
}

static bool prepare(struct job *job, const struct fxprof_scan *scan, struct place place)
{
    job->profile = fxprof_profile(&job->document);
    const json_t *meta = json_object_get(job->profile, "meta"),
                 *threads = json_object_get(job->profile, "threads");
    job->libs = json_object_get(job->profile, "libs");
    if (!json_object_get(meta, "preprocessedProfileVersion") || !json_is_array(job->libs))
        return diag_error(place,
                          "only processed profiles of version 41 and later can be given names; "
                          "open this one in the Firefox Profiler and save it again");
    find_tables(job, json_object_get(job->profile, "shared"));
    for (size_t i = 0; i < json_array_size(threads); i++)
        find_tables(job, json_array_get(threads, i));
    list_addresses(job);
    if (scan->mark == FXPROF_UNSYMBOLICATED && scan->addresses && job->addresses.count == 0)
        diag_warn(place, "no frame has both a library and a numeric address, so none can be named");
    return true;
}

bool fxprof_symbolicate(struct input *in, void *context)
{
    const struct fxprof_symbolicator *symbolicator = context;
    const json_t *answer = symbolicator->answer;
    struct fxprof_scan scan = {0};
    struct job job = {0};
    bool ok = fxprof_load(in, &scan, &job.document) && fxprof_check_end(in) &&
              prepare(&job, &scan, in->place) &&
              (!answer || apply_answer(&job, answer, in->place)) && diag_flush();
    if (ok) {
        if (answer)
            fxprof_document_write(&job.document, symbolicator->out);
        else
            json_write_new(make_request(&job), symbolicator->out);
        buf_add_char(&symbolicator->out->buf, '\n');
    }
    free(job.tables.at);
    free(job.addresses.at);
    intern_free(&job.functions);
    idmap_free(&job.funcs);
    idmap_free(&job.strings);
    fxprof_document_free(&job.document);
    return ok;
}

bool fxprof_read_answer(struct input *in, void *context)
{
    struct fxprof_symbolicator *symbolicator = context;
    struct span text;
    if (!input_rest(in, &text) || !input_check_encoding(in, text))
        return false;
    text = input_strip_line(text);
    json_error_t error;
    json_setup();
    symbolicator->answer = fxprof_bytes_load(text, 0, &error);
    if (!symbolicator->answer)
        return diag_error(in->place, "broken JSON at offset %d: %s; ask the symbol server again",
                          error.position, error.text);
    struct span complaint = json_span(json_object_get(symbolicator->answer, "error"));
    if (complaint.size)
        return diag_error(in->place, "the symbol server answered: %.*s", SPAN_SHOW(complaint));
    if (!json_is_array(frames_of_answer(symbolicator->answer)))
        return diag_error(in->place,
                          "this is no symbol server's answer: it has no results[0].stacks[0]");
    return true;
}
