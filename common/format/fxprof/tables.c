#include "format/fxprof/tables.h"

#include "base/limit.h"

enum { NEWEST_PROCESSED = 75, NEWEST_GECKO = 36 };

static void check_version(const json_t *meta, struct place place)
{
    const json_t *processed = json_object_get(meta, "preprocessedProfileVersion");
    json_int_t version =
        json_integer_value(processed ? processed : json_object_get(meta, "version"));
    int newest = processed ? NEWEST_PROCESSED : NEWEST_GECKO;
    if (version > newest)
        diag_warn(place,
                  "format version %" JSON_INTEGER_FORMAT
                  " is newer than %d, the latest supported; trying to read it anyway",
                  version, newest);
}

// The scanner goes first, so that all three tools refuse the same input in the same words, and
// before jansson has taken much memory.
bool fxprof_load(struct input *in, struct fxprof_scan *scan, struct fxprof_document *document)
{
    struct output text = {0};
    scan->options.out = &text;
    scan->options.most_bytes = LIMIT_DOCUMENT;
    bool ok = fxprof_scan_next(in, scan) && fxprof_document_parse(document, &text.buf, in->place);
    if (ok)
        check_version(json_object_get(fxprof_profile(document), "meta"), in->place);
    scan->options.out = NULL;
    buf_free(&text.buf);
    return ok;
}

json_t *fxprof_profile(const struct fxprof_document *document)
{
    json_t *wrapped = json_object_get(document->root, "profile");
    return json_is_object(wrapped) && !json_object_get(document->root, "threads") ? wrapped
                                                                                  : document->root;
}

json_t *fxprof_table(const json_t *profile, const json_t *thread, const char *name)
{
    json_t *own = json_object_get(thread, name);
    return own ? own : json_object_get(json_object_get(profile, "shared"), name);
}

struct fxprof_column fxprof_column(const json_t *table, const char *name)
{
    const json_t *schema = json_object_get(table, "schema");
    size_t field = json_index(json_object_get(schema, name));
    json_t *values = !schema             ? json_object_get(table, name)
                     : field != SIZE_MAX ? json_object_get(table, "data")
                                         : NULL;
    return (struct fxprof_column){json_is_array(values) ? values : NULL, field};
}

struct fxprof_column fxprof_optional_column(const json_t *table, const char *name,
                                            enum fxprof_flag flag)
{
    struct fxprof_column column = fxprof_column(table, name);
    column.flags = fxprof_column(table, "flags").values;
    column.flag = flag;
    return column;
}
