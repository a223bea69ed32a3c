// A sample leads through the tables to a name:
//
//     samples.stack -> stackTable.frame -> frameTable.func -> funcTable.name -> stringArray
//     samples.stack -> stackTable.frame -> frameTable.location -> stringTable          (Gecko)
//
// A stack's caller is stackTable.prefix, or from version 66 its own index less prefixOffset.
#include "format/fxprof/read.h"

#include <fnmatch.h>
#include <inttypes.h>

#include "format/fxprof/tables.h"
#include "stacks/weight.h"

// Weights of this type are milliseconds, mostly under 1, and are read as microseconds.
#define TRACING_MS "tracing-ms"

// All that is read below. The rest, markers above all, is most of a profile.
static const char *const keys[] = {
    "name",       "tid",         "samples",      "stack",  "weight",     "weightType",
    "stackTable", "prefix",      "prefixOffset", "frame",  "frameTable", "func",
    "funcTable",  "stringArray", "stringTable",  "schema", "data"};

struct tables {
    struct fxprof_column prefix, prefix_offset, frame, func, name, location;
    const json_t *strings;
};

// A row of the stack table that has been put in the tree. Shared tables serve many threads.
struct known_stack {
    uint32_t thread, node;
};

struct collapser {
    struct fxprof_reader *reader;
    struct place place;
    struct fxprof_document document;
    struct tables tables;
    uint32_t thread; // counts from 1
    VEC(struct known_stack) known;
    VEC(uint32_t) unknown;
    double carry; // of weights that are not whole
    uint64_t stackless;
};

static struct tables find_tables(const json_t *profile, const json_t *thread)
{
    const json_t *stacks = fxprof_table(profile, thread, "stackTable");
    const json_t *frames = fxprof_table(profile, thread, "frameTable");
    const json_t *strings = fxprof_table(profile, thread, "stringArray");
    return (struct tables){
        .prefix = fxprof_column(stacks, "prefix"),
        .prefix_offset = fxprof_column(stacks, "prefixOffset"),
        .frame = fxprof_column(stacks, "frame"),
        .func = fxprof_column(frames, "func"),
        .name = fxprof_column(fxprof_table(profile, thread, "funcTable"), "name"),
        .location = fxprof_column(frames, "location"),
        .strings = strings ? strings : json_object_get(thread, "stringTable"),
    };
}

// Gecko writes "name (in libxul.so) + 12". The viewer merges those by name.
static struct span without_offset(struct span location)
{
    struct span stem = location;
    if (!span_chop_while(&stem, is_digit).size || !span_chop(&stem, " + "))
        stem = location;
    size_t at = span_find(stem, " (in ");
    return at != SPAN_NONE && span_ends(stem, ")") ? span_head(stem, at) : location;
}

// NO_ID if the tables lead nowhere.
static uint32_t frame_of(const struct collapser *c, size_t stack)
{
    const struct tables *t = &c->tables;
    size_t frame = json_index(fxprof_cell(t->frame, stack));
    const json_t *index = t->location.values
                              ? fxprof_cell(t->location, frame)
                              : fxprof_cell(t->name, json_index(fxprof_cell(t->func, frame)));
    const json_t *name = json_array_get(t->strings, json_index(index));
    if (!json_is_string(name))
        return NO_ID;
    return frames_add(&c->reader->tree->frames,
                      t->location.values ? without_offset(json_span(name)) : json_span(name));
}

// The stack itself at a root; SIZE_MAX if the table is wrong. Callers come first, so none loops.
static size_t caller_of(const struct tables *t, size_t stack)
{
    if (t->prefix_offset.values) {
        size_t offset = json_index(fxprof_cell(t->prefix_offset, stack));
        return offset <= stack ? stack - offset : SIZE_MAX;
    }
    const json_t *prefix = fxprof_cell(t->prefix, stack);
    if (json_is_null(prefix) || json_number_value(prefix) == -1)
        return stack;
    return json_index(prefix) < stack ? json_index(prefix) : SIZE_MAX;
}

// NO_ID if the tables lead nowhere.
static uint32_t node_of(struct collapser *c, size_t stack, uint32_t base)
{
    uint32_t node = base;
    c->unknown.count = 0;
    for (size_t below = SIZE_MAX - 1; stack != below;
         stack = caller_of(&c->tables, below = stack)) {
        if (stack >= c->known.count || !fxprof_cell(c->tables.frame, stack))
            return NO_ID;
        if (c->known.at[stack].thread == c->thread) {
            node = c->known.at[stack].node;
            break;
        }
        VEC_PUSH(c->unknown, (uint32_t)stack);
    }
    while (c->unknown.count) {
        stack = c->unknown.at[--c->unknown.count];
        uint32_t frame = frame_of(c, stack);
        if (frame == NO_ID)
            return NO_ID;
        node = stack_tree_child(c->reader->tree, node, frame);
        c->known.at[stack] = (struct known_stack){c->thread, node};
    }
    return node;
}

// What rounding takes from one weight goes to the next, so the total is kept.
static bool add_weight(struct collapser *c, uint32_t node, const json_t *value, double scale)
{
    struct span digits = fxprof_document_digits(&c->document, value);
    double weight = digits.size             ? strtod(digits.data, NULL)
                    : json_is_number(value) ? json_number_value(value)
                                            : 1;
    if (weight < 0) {
        diag_warn_loss(c->place, (struct loss){"counted a weight of -# as 0", -weight * scale},
                       "a negative weight, as a comparison of two profiles has");
        return true;
    }
    uint64_t whole = (uint64_t)json_integer_value(value);
    if (json_is_integer(value) && scale == 1 && (!digits.size || span_to_number(digits, &whole)))
        return stack_tree_add(c->reader->tree, node, whole, c->place);
    double exact = weight * scale + c->carry;
    if (exact >= 0x1p64)
        return diag_error(c->place, SUM_TOO_LARGE);
    whole = exact < 0.5 ? 0 : (uint64_t)(exact + 0.5);
    c->carry = exact - (double)whole;
    return stack_tree_add(c->reader->tree, node, whole, c->place);
}

// samply writes a reused id as "4242.1". Old profiles have none.
static uint64_t tid_of(const struct collapser *c, const json_t *thread)
{
    const json_t *tid = json_object_get(thread, "tid");
    struct span text =
        json_is_string(tid) ? json_span(tid) : fxprof_document_digits(&c->document, tid);
    uint64_t number = json_index(tid);
    if (number == SIZE_MAX && !span_to_number(span_skip_while(&text, is_digit), &number))
        number = c->thread;
    return number;
}

static bool is_wanted(struct collapser *c, struct span name)
{
    const char *string =
        intern_get(&c->reader->thread_names, intern_add(&c->reader->thread_names, name)).data;
    bool wanted = c->reader->only.count == 0;
    for (size_t i = 0; i < c->reader->only.count; i++)
        wanted |=
            span_is(name, c->reader->only.at[i]) || fnmatch(c->reader->only.at[i], string, 0) == 0;
    c->reader->matched |= wanted;
    return wanted;
}

static bool add_thread(struct collapser *c, const json_t *profile, const json_t *thread)
{
    struct span name = json_span(json_object_get(thread, "name"));
    const json_t *samples = json_object_get(thread, "samples");
    struct fxprof_column stacks = fxprof_column(samples, "stack"),
                         weights = fxprof_column(samples, "weight");
    c->thread++;
    if (!is_wanted(c, name))
        return true;
    if (!stacks.values)
        return diag_error(c->place, "thread '%.*s' has no samples.stack; this layout is unknown",
                          SPAN_SHOW(name));

    struct span type = json_span(json_object_get(samples, "weightType"));
    if (json_array_size(stacks.values))
        intern_add(&c->reader->weight_types, type.size ? type : span_of(UNIT_SAMPLES));
    double scale = span_is(type, TRACING_MS) ? 1000 : 1;
    c->tables = find_tables(profile, thread);
    while (c->known.count < json_array_size(c->tables.frame.values))
        VEC_PUSH(c->known, (struct known_stack){0});
    uint32_t base = c->reader->threads ? stack_tree_thread(c->reader->tree, name, tid_of(c, thread))
                                       : STACK_ROOT;
    for (size_t i = 0; i < json_array_size(stacks.values); i++) {
        const json_t *stack = fxprof_cell(stacks, i);
        if (json_is_null(stack)) {
            c->stackless++;
            continue;
        }
        uint32_t node = node_of(c, json_index(stack), base);
        if (node == NO_ID)
            return diag_error(c->place,
                              "damaged profile: sample %zu of thread '%.*s' leads outside "
                              "the tables or in a circle",
                              i, SPAN_SHOW(name));
        if (!add_weight(c, node, fxprof_cell(weights, i), scale))
            return false;
    }
    return true;
}

// The list of processes grows as nested ones are found, and holds them until the end.
static bool add_processes(struct collapser *c)
{
    json_t *processes = json_pack("[O]", c->document.root);
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(processes); i++) {
        const json_t *process = json_array_get(processes, i),
                     *threads = json_object_get(process, "threads");
        json_array_extend(processes, json_object_get(process, "processes"));
        for (size_t t = 0; ok && t < json_array_size(threads); t++) {
            const json_t *thread = json_array_get(threads, t);
            // The oldest Gecko profiles hold another process as a string of JSON among the threads.
            json_t *embedded =
                json_is_string(thread) ? json_loads(json_string_value(thread), 0, NULL) : NULL;
            ok = embedded ? json_array_append_new(processes, embedded) == 0
                          : add_thread(c, process, thread);
        }
    }
    json_decref(processes);
    return ok;
}

static void add_list(struct buf *out, const struct intern *names)
{
    for (uint32_t i = 0; i < MIN(intern_count(names), 30); i++)
        buf_printf(out, "%s%.*s", i ? ", " : "", SPAN_SHOW(intern_get(names, i)));
}

static struct unit unit_of(struct span weight_type)
{
    return span_is(weight_type, TRACING_MS) ? UNIT_MICROSECONDS : (struct unit){0, weight_type};
}

#define MIXED_WEIGHTS "the threads weigh different things (%s); pick some with --only"

bool fxprof_reader_finish(const struct fxprof_reader *reader, bool needs_unit)
{
    struct buf list = {0};
    bool ok = reader->matched || reader->only.count == 0;
    uint32_t types = intern_count(&reader->weight_types);
    add_list(&list, ok ? &reader->weight_types : &reader->thread_names);
    if (!ok)
        diag_print_error(NOWHERE, "no thread matches --only; choose from: %s", buf_string(&list));
    else if (types == 1)
        ok = stack_weight_use_unit(reader->tree, unit_of(intern_get(&reader->weight_types, 0)),
                                   NOWHERE);
    else if (types > 1 && needs_unit)
        ok = diag_error(NOWHERE, MIXED_WEIGHTS, buf_string(&list));
    else if (types > 1)
        diag_warn(NOWHERE, MIXED_WEIGHTS, buf_string(&list));
    buf_free(&list);
    return ok && diag_flush();
}

void fxprof_reader_free(struct fxprof_reader *reader)
{
    free(reader->only.at);
    intern_free(&reader->thread_names);
    intern_free(&reader->weight_types);
}

bool fxprof_read_stacks(struct input *in, void *reader)
{
    struct collapser collapser = {reader, in->place};
    bool ok;
    do {
        struct fxprof_scan scan = {.keys = keys, .key_count = COUNT_OF(keys)};
        ok = fxprof_load(in, &scan, &collapser.document) && add_processes(&collapser);
        fxprof_document_free(&collapser.document);
        if (ok)
            fxprof_warn_of_addresses(&scan, in->place);
    } while (ok && fxprof_follows(in));
    ok = ok && fxprof_check_end(in);
    if (ok && collapser.stackless)
        diag_note("%s: left out %" PRIu64 " sample%s without a stack", in->place.file,
                  collapser.stackless, plural(collapser.stackless));
    free(collapser.known.at);
    free(collapser.unknown.at);
    return ok;
}
