// A row leads through the tables to a name:
//
//     stackTable.frame -> frameTable.func -> funcTable.name -> stringArray
//     stackTable.frame -> frameTable.location -> stringTable                  (Gecko)
//
// Its caller is stackTable.prefix, or from version 66 its own index less prefixOffset.
#include "format/fxprof/nodes.h"

#include "base/io/json_bytes.h"
#include "stacks/label.h"

void fxprof_nodes_enter(struct fxprof_nodes *n, const json_t *process, const json_t *thread,
                        uint32_t base)
{
    const json_t *stacks = fxprof_table(process, thread, "stackTable"),
                 *frames = fxprof_table(process, thread, "frameTable"),
                 *funcs = fxprof_table(process, thread, "funcTable"),
                 *originals = fxprof_table(process, thread, "sourceLocationTable"),
                 *strings = fxprof_table(process, thread, "stringArray");
    n->prefix = fxprof_column(stacks, "prefix");
    n->prefix_offset = fxprof_column(stacks, "prefixOffset");
    n->frame = fxprof_column(stacks, "frame");
    n->func = fxprof_column(frames, "func");
    n->name = fxprof_column(funcs, "name");
    n->file = fxprof_column(funcs, "fileName");
    n->resource = fxprof_optional_column(funcs, "resource", FXPROF_FUNC_RESOURCE);
    n->resource_name = fxprof_column(fxprof_table(process, thread, "resourceTable"), "name");
    n->line = fxprof_optional_column(frames, "line", FXPROF_FRAME_LINE);
    n->inline_depth = fxprof_column(frames, "inlineDepth");
    n->flags = fxprof_column(frames, "flags");
    n->first_line = fxprof_optional_column(funcs, "lineNumber", FXPROF_FUNC_LINE);
    n->source = fxprof_optional_column(funcs, "source", FXPROF_FUNC_SOURCE);
    n->source_name = fxprof_column(fxprof_table(process, thread, "sources"), "filename");
    n->frame_original = fxprof_optional_column(frames, "originalLocation", FXPROF_FRAME_ORIGINAL);
    n->func_original = fxprof_optional_column(funcs, "originalLocation", FXPROF_FUNC_ORIGINAL);
    n->original_source = fxprof_column(originals, "source");
    n->original_line = fxprof_column(originals, "line");
    n->location = fxprof_column(frames, "location");
    n->strings = strings ? strings : json_object_get(thread, "stringTable");
    n->base = base;
    const void *tables[] = {n->strings, funcs, stacks, frames};
    n->strings_owner = intern_add(&n->owners, (struct span){(const char *)tables, sizeof *tables});
    n->functions_owner =
        intern_add(&n->owners, (struct span){(const char *)tables, 2 * sizeof *tables});
    n->rows_owner = intern_add(&n->owners, (struct span){(const char *)tables, sizeof tables});
    while (n->rows.count < json_array_size(n->frame.values))
        VEC_PUSH(n->rows, (struct fxprof_known_row){NO_ID});
}

// Takes "OPEN digits CLOSE" off the end if it is there, and says whether it was.
static bool chop_number(struct span *text, const char *open, const char *close)
{
    struct span stem = *text;
    if (!span_chop(&stem, close) || !span_chop_while(&stem, is_digit).size ||
        !span_chop(&stem, open))
        return false;
    *text = stem;
    return true;
}

// Gecko's locations hold more than tells one function from another:
//
//     paint (in libxul.so) + 12      paint
//     tax (shop.js:3:14)[5]          tax (shop.js:3:14)     5 is a row of its process's sources
//     shop.js:1:1[5]                 shop.js:1:1
static struct span function_at(struct span location)
{
    struct span stem = location;
    if (chop_number(&stem, "[", "]")) {
        struct span script = stem;
        if (chop_number(&script, ":", ")") || chop_number(&script, ":", ""))
            location = stem;
    }
    stem = location;
    chop_number(&stem, " + ", "");
    size_t at = span_find(stem, " (in ");
    return at != SPAN_NONE && span_ends(stem, ")") ? span_head(stem, at) : location;
}

// The cell that `index` points at. What points at nothing on purpose stays so.
static const json_t *follow(struct fxprof_column column, const json_t *index)
{
    return fxprof_is_none(index) ? json_null() : fxprof_cell(column, json_index(index));
}

// The id in the tree of the string at `index`, which is empty if there is none. Of a location, only
// the function is taken.
static uint32_t add_string(struct fxprof_nodes *n, const json_t *index, bool is_location)
{
    struct functions *functions = &n->tree->frames.functions;
    const json_t *string = json_array_get(n->strings, json_index(index));
    if (!string)
        return functions_add_string(functions, span_of(""));
    struct idmap_key key = {(uint32_t)json_index(index), n->strings_owner, is_location};
    uint32_t id = idmap_find(&n->string_ids, key);
    if (id == NO_ID) {
        struct span text = json_bytes_of(string, &n->scratch);
        id = functions_add_string(functions, is_location ? function_at(text) : text);
        idmap_set(&n->string_ids, key, id);
    }
    return id;
}

// 0 for a cell that holds none.
static uint32_t number_in(const json_t *cell)
{
    return json_index(cell) <= UINT32_MAX ? (uint32_t)json_index(cell) : 0;
}

struct fxprof_position {
    const json_t *file; // an index of a string
    uint32_t line;
};

// A row of the table of locations, which source maps fill, says where the code was before it was
// compiled. The viewer shows that in place of the position in `func`'s file.
static struct fxprof_position position_at(struct fxprof_nodes *n, const json_t *original,
                                          const json_t *func, const json_t *line)
{
    bool is_mapped = json_is_number(follow(n->original_source, original));
    const json_t *source =
        is_mapped ? follow(n->original_source, original) : follow(n->source, func);
    // From version 58, files have a table of their own.
    const json_t *file = n->source.values ? follow(n->source_name, source) : follow(n->file, func);
    return (struct fxprof_position){
        file, number_in(is_mapped ? follow(n->original_line, original) : line)};
}

static struct fxprof_position start_of(struct fxprof_nodes *n, const json_t *func)
{
    return position_at(n, follow(n->func_original, func), func, follow(n->first_line, func));
}

// The frame `id` at the line of a row of the frame table. Code from a JIT compiler often has none,
// and then stands at its function's first line. One that we wrote without a line stays so.
static uint32_t add_position(struct fxprof_nodes *n, uint32_t id, const json_t *func,
                             const json_t *row)
{
    struct frames *frames = &n->tree->frames;
    struct frame_record record = frames->list.at[id];
    struct frame start = frames_get(frames, id);
    start.file = start.function.file;
    start.line = start.function.line;
    if (n->location.values && !label_parse_foreign(start.function.name, &start))
        return id;
    const json_t *original = follow(n->frame_original, row);
    struct fxprof_position own = position_at(n, original, func, follow(n->line, row));
    // A line of compiled code says nothing of the file that its function was mapped to.
    if (!json_is_number(original) && json_is_number(follow(n->func_original, func)))
        own.line = 0;
    record.line = own.line || n->is_ours ? own.line : start.line;
    record.inlined = number_in(follow(n->inline_depth, row)) > 0 ||
                     fxprof_has_flag(n->flags.values, json_index(row), FXPROF_FRAME_INLINED);
    if (record.line && n->location.values)
        record.file = functions_add_string(&frames->functions, start.file);
    else if (record.line)
        record.file = own.line ? add_string(n, own.file, false)
                               : frames->functions.list.at[record.function].file;
    return frames_add_record(frames, record);
}

// The frame of a function, without a position. `name` is the index of a string.
static uint32_t add_function(struct fxprof_nodes *n, const json_t *func, const json_t *name)
{
    struct frames *frames = &n->tree->frames;
    struct fxprof_position start = start_of(n, func);
    struct function_record record = {.line = start.line};
    record.name = add_string(n, name, n->location.values != NULL);
    record.file = add_string(n, start.file, false);
    record.object = add_string(n, follow(n->resource_name, follow(n->resource, func)), false);
    uint32_t function = functions_add_record(&frames->functions, record);
    return frames_add_record(frames, (struct frame_record){.function = function});
}

static struct fxprof_node add_row(struct fxprof_nodes *n, struct fxprof_node caller, size_t row)
{
    bool gecko = n->location.values != NULL;
    const json_t *func = follow(gecko ? n->location : n->func, fxprof_cell(n->frame, row));
    const json_t *index = gecko ? func : follow(n->name, func);
    const json_t *name =
        fxprof_is_none(index) ? json_null() : json_array_get(n->strings, json_index(index));
    struct frames *frames = &n->tree->frames;
    uint32_t frame;
    if (json_is_string(name)) {
        struct idmap_key key = {(uint32_t)json_index(func), n->functions_owner, gecko};
        frame = idmap_find(&n->frames, key);
        if (frame == NO_ID) {
            frame = add_function(n, func, index);
            idmap_set(&n->frames, key, frame);
        }
        if (n->lines)
            frame = add_position(n, frame, func, fxprof_cell(n->frame, row));
    } else if (json_is_null(name)) {
        frame = frames_add_name(frames, span_of(FRAME_UNKNOWN));
        caller.has_unknown = true;
    } else {
        return (struct fxprof_node){NO_ID};
    }
    return (struct fxprof_node){stack_tree_child(n->tree, caller.id, frame), caller.has_unknown};
}

// The row itself at a root; SIZE_MAX if the table is wrong. Callers come first, so none loops.
static size_t caller_of(const struct fxprof_nodes *n, size_t row)
{
    if (n->prefix_offset.values) {
        const json_t *offset = fxprof_cell(n->prefix_offset, row);
        if (json_is_null(offset))
            return row;
        return json_index(offset) <= row ? row - json_index(offset) : SIZE_MAX;
    }
    const json_t *prefix = fxprof_cell(n->prefix, row);
    if (fxprof_is_none(prefix))
        return row;
    return json_index(prefix) < row ? json_index(prefix) : SIZE_MAX;
}

struct fxprof_node fxprof_nodes_find(struct fxprof_nodes *n, size_t row)
{
    struct fxprof_node node = {n->base};
    n->pending.count = 0;
    for (size_t below = SIZE_MAX - 1; row != below; row = caller_of(n, below = row)) {
        if (!fxprof_cell(n->frame, row))
            return (struct fxprof_node){NO_ID};
        struct fxprof_known_row known = n->rows.at[row];
        if (known.owner == n->rows_owner && known.base == n->base) {
            node = known.node;
            break;
        }
        VEC_PUSH(n->pending, (uint32_t)row);
    }
    while (n->pending.count && node.id != NO_ID) {
        row = n->pending.at[--n->pending.count];
        node = add_row(n, node, row);
        n->rows.at[row] = (struct fxprof_known_row){n->rows_owner, n->base, node};
    }
    return node;
}

void fxprof_nodes_free(struct fxprof_nodes *n)
{
    intern_free(&n->owners);
    idmap_free(&n->frames);
    idmap_free(&n->string_ids);
    free(n->rows.at);
    free(n->pending.at);
    buf_free(&n->scratch);
}
