// Repeated fields may be mixed, so samples and locations are each written as they come up.
#include "format/pprof/write.h"

#include "base/text/utf8.h"
#include "format/header.h"
#include "format/pprof/value.h"
#include "format/pprof/wire.h"
#include "names/syntax.h"
#include "stacks/transform/reduce.h"
#include "stacks/transform/shape.h"
#include "stacks/walk.h"

// Each sample lists its whole stack, and pprof takes some 100 bytes and a microsecond for a frame.
#define MOST_FRAMES 20000000

struct pprof_function {
    uint32_t name, file;
    uint64_t start_line;
};

struct pprof_writer {
    const struct stack_tree *tree;
    struct output *out;
    struct intern strings;
    struct idmap function_ids;
    VEC(struct pprof_function) functions;
    struct id_table locations; // by frame
    uint32_t location_count;
    VEC(uint32_t) path; // locations, the root first
    struct buf message, part, text;
};

// Protobuf's strings must be UTF-8.
static uint32_t string_id(struct pprof_writer *w, struct span string)
{
    w->text.size = 0;
    utf8_add_valid(&w->text, string);
    return intern_add(&w->strings, buf_span(&w->text));
}

static uint32_t function_id(struct pprof_writer *w, uint32_t frame, struct span file, uint64_t line)
{
    const struct frames *frames = &w->tree->frames;
    struct pprof_function function = {string_id(w, frames_name(frames, frame))};
    function.file = string_id(w, file);
    struct idmap_key key = {frames->list.at[frame].function, function.file};
    uint32_t id = idmap_add(&w->function_ids, key, w->functions.count);
    if (id == w->functions.count)
        VEC_PUSH(w->functions, function);
    uint64_t *start = &w->functions.at[id].start_line;
    if (line && (*start == 0 || line < *start))
        *start = line;
    return id + 1;
}

// Writes the frame's location if it is new.
static uint32_t location_id(struct pprof_writer *w, uint32_t frame)
{
    if (id_table_get(&w->locations, frame) != NO_ID)
        return w->locations.at[frame];
    struct frame parts = frames_get(&w->tree->frames, frame);
    // Where the function starts is not where its cost is, so such a location has no line.
    uint64_t start = parts.line;
    if (!parts.labelled && !frame_has_position(parts) && name_is_known_path(parts.function.file)) {
        parts.file = parts.function.file;
        start = parts.function.line;
    }
    id_table_set(&w->locations, frame, ++w->location_count);
    wire_add_number(&w->message, ENTRY_ID, w->location_count);
    wire_add_number(&w->message, LOCATION_MAPPING, 1);
    wire_add_number(&w->part, LINE_FUNCTION, function_id(w, frame, parts.file, start));
    wire_add_number(&w->part, LINE_NUMBER, parts.line);
    wire_add_message(&w->message, LOCATION_LINE, &w->part);
    wire_add_message(&w->out->buf, PROFILE_LOCATION, &w->message);
    return w->location_count;
}

static void add_label(struct pprof_writer *w, struct buf *labels, const char *key, struct span text)
{
    wire_add_number(&w->part, LABEL_KEY, string_id(w, span_of(key)));
    wire_add_number(&w->part, LABEL_TEXT, string_id(w, text));
    wire_add_message(labels, SAMPLE_LABEL, &w->part);
}

// Sets the labels for the stacks that begin with `frame`.
static void label_thread(struct pprof_writer *w, struct frame frame, struct buf *labels)
{
    labels->size = 0;
    if (frame.function.kind != FUNCTION_THREAD)
        return;
    add_label(w, labels, PPROF_THREAD, frame.function.name);
    struct buf tid = {0};
    buf_add_number(&tid, frame.function.number);
    if (frame.function.number != FUNCTION_NO_TID)
        add_label(w, labels, PPROF_TID, buf_span(&tid));
    buf_free(&tid);
}

static void add_sample(struct pprof_writer *w, uint64_t value, struct span labels)
{
    for (size_t depth = w->path.count; depth-- > 0;)
        wire_add_varint(&w->part, w->path.at[depth]);
    wire_add_message(&w->message, SAMPLE_LOCATIONS, &w->part);
    wire_add_number(&w->message, SAMPLE_VALUES, value);
    buf_add(&w->message, labels);
    wire_add_message(&w->out->buf, PROFILE_SAMPLE, &w->message);
    output_step(w->out);
}

static void add_samples(struct pprof_writer *w, struct scaler scaler)
{
    struct buf labels = {0};
    struct stack_walk walk = stack_walk_begin(w->tree);
    for (enum stack_step step; (step = stack_walk_next(&walk));) {
        const struct stack_node *node = &w->tree->nodes.at[walk.node];
        uint64_t self = stack_tree_self(w->tree, walk.node);
        bool is_thread = stack_tree_is_thread(w->tree, walk.node, STACK_THREADS_TID);
        if (step == STACK_LEAVE) {
            w->path.count -= !is_thread;
            continue;
        }
        if (node->depth == 1)
            label_thread(w, stack_tree_frame(w->tree, walk.node), &labels);
        if (is_thread && self == 0)
            continue;
        VEC_PUSH(w->path, location_id(w, node->frame));
        if (self)
            add_sample(w, scaler_next(&scaler, self), buf_span(&labels));
        // A sample needs a location, so a thread is a frame for its own weight, and only for that.
        w->path.count -= is_thread;
    }
    stack_walk_end(&walk);
    buf_free(&labels);
}

// No system name is written: pprof would take one equal to the name as leave to simplify it, and
// would drop the likes of "<GC>" and all parameters.
static void add_functions(struct pprof_writer *w)
{
    for (size_t i = 0; i < w->functions.count; i++) {
        wire_add_number(&w->message, ENTRY_ID, i + 1);
        wire_add_number(&w->message, FUNCTION_NAME, w->functions.at[i].name);
        wire_add_number(&w->message, FUNCTION_FILE, w->functions.at[i].file);
        wire_add_number(&w->message, FUNCTION_START_LINE, w->functions.at[i].start_line);
        wire_add_message(&w->out->buf, PROFILE_FUNCTION, &w->message);
    }
}

// This tells pprof that the names are final, and that it need not look for a binary.
static void add_mapping(struct pprof_writer *w)
{
    wire_add_number(&w->message, ENTRY_ID, 1);
    wire_add_number(&w->message, MAPPING_HAS_FUNCTIONS, true);
    wire_add_number(&w->message, MAPPING_HAS_FILES, true);
    wire_add_number(&w->message, MAPPING_HAS_LINES, true);
    wire_add_message(&w->out->buf, PROFILE_MAPPING, &w->message);
}

static void add_shift(struct pprof_writer *w, int shift)
{
    struct buf comment = {0};
    pprof_value_add_shift(&comment, shift);
    diag_note("to fit pprof's 63-bit integers, %s; proportions are unchanged",
              buf_string(&comment));
    wire_add_number(&w->out->buf, PROFILE_COMMENT, string_id(w, buf_span(&comment)));
    buf_free(&comment);
}

static void add_comments(struct pprof_writer *w)
{
    struct buf lines = {0};
    header_add_caveats(&lines, "", &w->tree->caveats);
    if (stack_shape_mixes_files(w->tree, true))
        buf_add_string(&lines, HEADER_MIXED_FILES "\n");
    for (struct span rest = buf_span(&lines); rest.size;)
        wire_add_number(&w->out->buf, PROFILE_COMMENT, string_id(w, span_split(&rest, '\n')));
    buf_free(&lines);
}

// Whether an event's name is a word, as pprof's types are, and says more than its unit.
static bool is_type(const struct event *event)
{
    struct span name = buf_span(&event->name);
    return !span_equal(name, event->unit.name) && !unit_parse(name).nanoseconds &&
           span_skip_while(&name, is_symbol_char).size && name.size == 0;
}

static void add_sample_type(struct pprof_writer *w, const struct pprof_options *options,
                            struct span unit)
{
    const struct event *event = w->tree->events.at;
    struct span type = span_of(UNIT_SAMPLES);
    if (options->type_from_unit && is_type(event)) {
        type = buf_span(&event->name);
        unit.size = span_is(unit, UNIT_SAMPLES) && span_equal(unit, type) ? 0 : unit.size;
    } else if (options->type_from_unit && event->unit.nanoseconds) {
        type = span_of("time");
    } else if (options->type_from_unit && span_is(unit, UNIT_BYTES)) {
        type = span_of("space");
    } else if (options->type_from_unit && unit.size) {
        type = unit;
        // pprof shows any unit but "count" after each value.
        unit.size = span_is(unit, UNIT_SAMPLES) ? 0 : unit.size;
    }
    wire_add_number(&w->message, TYPE_NAME,
                    string_id(w, options->type ? span_of(options->type) : type));
    wire_add_number(&w->message, TYPE_UNIT, string_id(w, unit.size ? unit : span_of(PPROF_COUNT)));
    wire_add_message(&w->out->buf, PROFILE_SAMPLE_TYPE, &w->message);
}

bool pprof_write(struct stack_tree *tree, const struct pprof_options *options, struct output *out)
{
    if (!stack_tree_check_weight(tree))
        return false;
    stack_reduce(tree, (struct stack_limit){"pprof", MOST_FRAMES, .counts_stacks = true,
                                            .merges_by_function = true});
    struct pprof_writer w = {tree, out};
    struct pprof_value value = pprof_value_choose(tree->events.at);
    string_id(&w, span_of(""));
    add_sample_type(&w, options, value.unit);
    add_mapping(&w);
    if (value.shift)
        add_shift(&w, value.shift);
    add_comments(&w);
    add_samples(&w, value.scaler);
    add_functions(&w);
    for (uint32_t i = 0; i < intern_count(&w.strings); i++)
        wire_add_bytes(&out->buf, PROFILE_STRING, intern_get(&w.strings, i));

    intern_free(&w.strings);
    idmap_free(&w.function_ids);
    free(w.functions.at);
    free(w.locations.at);
    free(w.path.at);
    buf_free(&w.message);
    buf_free(&w.part);
    buf_free(&w.text);
    return true;
}
