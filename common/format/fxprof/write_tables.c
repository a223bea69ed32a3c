// Each table is an object of columns. The viewer wants them all, also those that we have no use
// for.
//
//     "stackTable": {"length": 3, "frame": [0, 1, 2], "prefixOffset": [0, 1, 2]}
#include "format/fxprof/write_tables.h"

#include "base/io/json.h"
#include "names/syntax.h"

#define RESOURCE_LIBRARY "1"
#define CATEGORY_CODE "1"

static uint32_t add_row(struct fxprof_rows *table, uint32_t id)
{
    if (id_table_get(&table->rows, id) == NO_ID) {
        id_table_set(&table->rows, id, (uint32_t)table->ids.count);
        VEC_PUSH(table->ids, id);
    }
    return table->rows.at[id];
}

// NO_ID for a path that is not known.
static uint32_t add_path(struct fxprof_shared *s, struct fxprof_rows *table, struct span path)
{
    return name_is_known_path(path) ? add_row(table, intern_add(&s->strings, path)) : NO_ID;
}

static uint32_t line_or_null(uint64_t line)
{
    return line && line < NO_ID ? (uint32_t)line : NO_ID;
}

// A JVM's profile has lines and no files, so the source view has to go by the class.
static uint32_t add_java_file(struct fxprof_shared *s, struct span method)
{
    struct buf path = {0};
    name_add_java_file(&path, method);
    uint32_t source = add_path(s, &s->files, buf_span(&path));
    buf_free(&path);
    return source;
}

// A function that names no file is in that of its first position.
static uint32_t add_func(struct fxprof_shared *s, uint32_t frame, struct function function,
                         uint32_t position_source)
{
    uint32_t func = add_row(&s->functions, s->model->list.at[frame].function);
    if (func == s->func.name.count) {
        VEC_PUSH(s->func.name, intern_add(&s->strings, frames_name(s->model, frame)));
        VEC_PUSH(s->func.resource, add_path(s, &s->objects, span_basename(function.object)));
        VEC_PUSH(s->func.source, add_path(s, &s->files, function.file));
        VEC_PUSH(s->func.line, line_or_null(function.line));
    }
    if (s->func.source.at[func] == NO_ID)
        s->func.source.at[func] = position_source;
    return func;
}

// The viewer takes a frame's line to be in its function's file. One that is in another, as inlined
// code may be, goes into the table of locations, which is meant for source maps.
static uint32_t add_frame(struct fxprof_shared *s, uint32_t id)
{
    uint32_t row = add_row(&s->frames, id);
    if (row < s->frame.func.count)
        return row;
    struct frame frame = frames_get(s->model, id);
    uint32_t source = add_path(s, &s->files, frame.file);
    uint32_t func = add_func(s, id, frame.function, source);
    if (s->func.source.at[func] == NO_ID && frame.line && s->sources.read)
        s->func.source.at[func] = add_java_file(s, frame.function.name);
    // The viewer would take a null for the function's first line.
    uint32_t line = frame.line ? line_or_null(frame.line) : 0;
    bool is_elsewhere = source != NO_ID && source != s->func.source.at[func];
    VEC_PUSH(s->frame.func, func);
    VEC_PUSH(s->frame.line, is_elsewhere ? NO_ID : line);
    VEC_PUSH(s->frame.inline_depth, frame.inlined);
    VEC_PUSH(s->frame.location, is_elsewhere ? (uint32_t)s->location.line.count : NO_ID);
    if (is_elsewhere) {
        VEC_PUSH(s->location.source, source);
        VEC_PUSH(s->location.line, line);
    }
    return row;
}

uint32_t fxprof_shared_stack(struct fxprof_shared *s, uint32_t caller, uint32_t frame)
{
    size_t fresh = s->stack.frame.count;
    uint32_t row = (uint32_t)fresh;
    if (s->has_threads)
        row = idmap_add(&s->stack.rows, (struct idmap_key){caller + 1, frame}, fresh);
    if (row == fresh) {
        VEC_PUSH(s->stack.frame, add_frame(s, frame));
        VEC_PUSH(s->stack.prefix_offset, caller == NO_ID ? 0 : row - caller);
    }
    return row;
}

// Each cell is written with a comma after it, and this takes back the last.
static void close_array(struct output *out)
{
    out->buf.size -= span_ends(buf_span(&out->buf), ",");
    buf_add_char(&out->buf, ']');
}

void fxprof_write_repeated(const char *key, const char *value, size_t count, struct output *out)
{
    buf_printf(&out->buf, ",\"%s\":[", key);
    for (size_t i = 0; i < count; i++) {
        output_step(out);
        buf_add_string(&out->buf, value);
        buf_add_char(&out->buf, ',');
    }
    close_array(out);
}

// `none` is the column's spelling of NO_ID.
static void write_column(const char *key, struct fxprof_numbers column, const char *none,
                         struct output *out)
{
    buf_printf(&out->buf, ",\"%s\":[", key);
    for (size_t i = 0; i < column.count; i++) {
        output_step(out);
        if (column.at[i] == NO_ID)
            buf_add_string(&out->buf, none);
        else
            buf_add_number(&out->buf, column.at[i]);
        buf_add_char(&out->buf, ',');
    }
    close_array(out);
}

static void write_stacks(const struct fxprof_shared *s, struct output *out)
{
    buf_printf(&out->buf, ",\n\"stackTable\":{\"length\":%zu", s->stack.frame.count);
    write_column("frame", s->stack.frame, "null", out);
    write_column("prefixOffset", s->stack.prefix_offset, "null", out);
    buf_add_char(&out->buf, '}');
}

static void write_frames(const struct fxprof_shared *s, struct output *out)
{
    size_t count = s->frame.func.count;
    buf_printf(&out->buf, ",\n\"frameTable\":{\"length\":%zu", count);
    write_column("func", s->frame.func, "null", out);
    write_column("line", s->frame.line, "null", out);
    write_column("inlineDepth", s->frame.inline_depth, "null", out);
    write_column("originalLocation", s->frame.location, "null", out);
    fxprof_write_repeated("category", CATEGORY_CODE, count, out);
    fxprof_write_repeated("subcategory", "0", count, out);
    fxprof_write_repeated("address", "-1", count, out);
    fxprof_write_repeated("nativeSymbol", "null", count, out);
    fxprof_write_repeated("innerWindowID", "0", count, out);
    fxprof_write_repeated("column", "null", count, out);
    buf_add_char(&out->buf, '}');
}

static void write_funcs(const struct fxprof_shared *s, struct output *out)
{
    size_t count = s->func.name.count;
    buf_printf(&out->buf, ",\n\"funcTable\":{\"length\":%zu", count);
    write_column("name", s->func.name, "null", out);
    write_column("resource", s->func.resource, "-1", out);
    write_column("source", s->func.source, "null", out);
    write_column("lineNumber", s->func.line, "null", out);
    fxprof_write_repeated("columnNumber", "null", count, out);
    fxprof_write_repeated("originalLocation", "null", count, out);
    fxprof_write_repeated("isJS", "false", count, out);
    fxprof_write_repeated("relevantForJS", "false", count, out);
    buf_add_char(&out->buf, '}');
}

static void write_resources(const struct fxprof_shared *s, struct output *out)
{
    size_t count = s->objects.ids.count;
    buf_printf(&out->buf, ",\n\"resourceTable\":{\"length\":%zu", count);
    write_column("name", s->objects.ids, "null", out);
    fxprof_write_repeated("type", RESOURCE_LIBRARY, count, out);
    fxprof_write_repeated("lib", "null", count, out);
    fxprof_write_repeated("host", "null", count, out);
    buf_add_char(&out->buf, '}');
}

static void write_locations(const struct fxprof_shared *s, struct output *out)
{
    size_t count = s->location.line.count;
    buf_printf(&out->buf, ",\n\"sourceLocationTable\":{\"length\":%zu", count);
    write_column("source", s->location.source, "null", out);
    write_column("line", s->location.line, "null", out);
    fxprof_write_repeated("column", "1", count, out);
    buf_add_char(&out->buf, '}');
}

static void write_sources(const struct fxprof_shared *s, struct output *out)
{
    size_t count = s->files.ids.count;
    buf_printf(&out->buf, ",\n\"sources\":{\"length\":%zu", count);
    write_column("filename", s->files.ids, "null", out);
    fxprof_write_repeated("id", "null", count, out);
    fxprof_write_repeated("startLine", "1", count, out);
    fxprof_write_repeated("startColumn", "1", count, out);
    fxprof_write_repeated("sourceMapURL", "null", count, out);
    buf_add_string(&out->buf, ",\"content\":[");
    for (size_t i = 0; i < count; i++) {
        struct span path = intern_get(&s->strings, s->files.ids.at[i]);
        struct span text =
            s->sources.read ? s->sources.read(s->sources.context, path) : span_of("");
        json_write_new(text.size ? json_from_span(text) : json_null(), out);
        buf_add_char(&out->buf, ',');
    }
    close_array(out);
    buf_add_char(&out->buf, '}');
}

void fxprof_shared_write(const struct fxprof_shared *s, struct output *out)
{
    buf_add_string(&out->buf, "{\"stringArray\":[");
    for (uint32_t i = 0; i < intern_count(&s->strings); i++) {
        json_write_new(json_from_span(intern_get(&s->strings, i)), out);
        buf_add_char(&out->buf, ',');
    }
    close_array(out);
    write_stacks(s, out);
    write_frames(s, out);
    write_funcs(s, out);
    write_resources(s, out);
    write_locations(s, out);
    write_sources(s, out);
    buf_add_string(&out->buf, ",\n\"nativeSymbols\":{\"length\":0,\"libIndex\":[],\"address\":[],"
                              "\"name\":[],\"functionSize\":[]}}");
}

void fxprof_shared_free(struct fxprof_shared *s)
{
    void *arrays[] = {s->files.ids.at,      s->files.rows.at,         s->objects.ids.at,
                      s->objects.rows.at,   s->functions.ids.at,      s->functions.rows.at,
                      s->frames.ids.at,     s->frames.rows.at,        s->func.name.at,
                      s->func.resource.at,  s->func.source.at,        s->func.line.at,
                      s->frame.func.at,     s->frame.line.at,         s->frame.inline_depth.at,
                      s->frame.location.at, s->location.source.at,    s->location.line.at,
                      s->stack.frame.at,    s->stack.prefix_offset.at};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    intern_free(&s->strings);
    idmap_free(&s->stack.rows);
}
