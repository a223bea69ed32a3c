// A profile, as `go tool pprof -raw` shows one. Location 2 has a line of inlined code.
//
//     Samples:    samples/count cpu/nanoseconds
//                     3   30000000: 2 1
//     Locations   1: 0x4a1 M=1 main.main shop.go:20
//                 2: 0x4f0 M=1 main.tax shop.go:7
//                              main.buy shop.go:12
#include "format/pprof/read.h"

#include "format/pprof/column.h"
#include "format/pprof/negative.h"
#include "format/pprof/stack.h"
#include "stacks/transform/shape.h"

// Over all inputs.
struct pprof_state {
    pprof_negatives negatives;
    bool mixes_files;
};

// Where the values of a sample type go.
struct pprof_target {
    size_t event; // of the tree, or SPAN_NONE
    struct unit unit;
    uint64_t value; // of the sample being read
};

struct pprof_parser {
    struct stack_tree *tree;
    const struct read_options *options;
    struct pprof_state *state;
    struct pprof_tables tables;
    struct pprof_column column;
    struct pprof_stack stack;
    VEC(struct pprof_target) targets; // by sample type
    bool is_first, has_samples, has_weight;
};

struct pprof_sample {
    size_t value_count;
    struct span thread;
    uint64_t tid;
    bool has_tid;
};

static bool read_label(struct pprof_parser *parser, struct span message,
                       struct pprof_sample *sample)
{
    struct wire_numbers label;
    struct span key, text;
    if (!pprof_tables_numbers(&parser->tables, message, &label) ||
        !pprof_tables_string(&parser->tables, label.of[LABEL_KEY], &key) ||
        !pprof_tables_string(&parser->tables, label.of[LABEL_TEXT], &text) ||
        !pprof_stack_spend(&parser->stack, text.size))
        return false;
    if (span_is(key, PPROF_THREAD))
        sample->thread = text;
    if (span_is(key, PPROF_TID)) {
        sample->tid = label.of[LABEL_NUMBER];
        sample->has_tid = text.size == 0 || span_to_number(text, &sample->tid);
    }
    return true;
}

static bool read_list(struct pprof_parser *parser, struct wire_field field,
                      struct pprof_sample *sample)
{
    for (struct cursor list = {field.bytes}; list.at < list.bytes.size;) {
        uint64_t number = wire_varint(&list);
        if (list.overrun || (field.kind != WIRE_VARINT && field.kind != WIRE_BYTES))
            return pprof_tables_refuse(&parser->tables, field.bytes.data);
        if (field.number == SAMPLE_LOCATIONS && !pprof_stack_push(&parser->stack, number))
            return false;
        if (field.number == SAMPLE_VALUES && sample->value_count++ < parser->targets.count)
            parser->targets.at[sample->value_count - 1].value = number;
    }
    return true;
}

static uint32_t root_of(struct pprof_parser *parser, const struct pprof_sample *sample)
{
    struct stack_tree *tree = parser->tree;
    if (!sample->has_tid && sample->thread.size == 0)
        return STACK_ROOT;
    uint32_t root = stack_tree_thread(tree, sample->thread,
                                      sample->has_tid ? sample->tid : FUNCTION_NO_TID, span_of(""));
    // A thread's own weight has the thread for its location too.
    struct buf label = {0};
    if (parser->stack.path.count == 1 && sample->has_tid) {
        frame_add_label(&label, stack_tree_frame(tree, root));
        if (span_equal(frames_label(&tree->frames, parser->stack.path.at[0]), buf_span(&label)))
            parser->stack.path.at[0] = frames_add(
                &tree->frames, (struct frame){{buf_span(&label), .kind = FUNCTION_COMMAND}});
    }
    buf_free(&label);
    return root;
}

static bool add_sample(struct pprof_parser *parser, const struct pprof_sample *sample)
{
    struct stack_tree *tree = parser->tree;
    struct place place = parser->tables.place;
    if (sample->value_count != parser->tables.types.count)
        return diag_error(place, "a sample has %zu value%s for %zu sample type%s; %s",
                          sample->value_count, plural(sample->value_count),
                          parser->tables.types.count, plural(parser->tables.types.count),
                          pprof_tables_blame(&parser->tables));
    parser->has_samples = true;
    uint32_t node = NO_ID;
    for (size_t i = 0; i < parser->targets.count; i++) {
        struct pprof_target target = parser->targets.at[i];
        if (target.event == SPAN_NONE || target.value == 0)
            continue;
        struct event *event = &tree->events.at[target.event];
        parser->has_weight |= target.event == 0;
        if (node == NO_ID)
            node = stack_tree_descend(tree, root_of(parser, sample), parser->stack.path.at,
                                      parser->stack.path.count);
        bool is_negative = target.value > INT64_MAX;
        struct decimal size = {is_negative ? -target.value : target.value, -parser->tables.shift};
        if (is_negative)
            VEC_PUSH(parser->state->negatives,
                     (struct pprof_negative){(uint32_t)target.event, node, size,
                                             target.unit.nanoseconds});
        else if (!event_add_decimal(
                     event, node, decimal_multiply(size, event_factor(event, target.unit)), place))
            return false;
    }
    return true;
}

static bool read_sample(struct pprof_parser *parser, struct span message)
{
    struct pprof_sample sample = {.thread = span_of("")};
    struct cursor cursor = {message};
    pprof_stack_clear(&parser->stack);
    for (struct wire_field field; wire_next(&cursor, &field);) {
        if (field.number <= SAMPLE_VALUES && !read_list(parser, field, &sample))
            return false;
        if (field.number == SAMPLE_LABEL && parser->options->threads &&
            !read_label(parser, field.bytes, &sample))
            return false;
    }
    if (cursor.overrun)
        return pprof_tables_refuse(&parser->tables, message.data);
    return add_sample(parser, &sample);
}

static bool read_samples(struct pprof_parser *parser)
{
    struct cursor profile = {parser->tables.bytes};
    for (struct wire_field field; wire_next(&profile, &field);)
        if (field.number == PROFILE_SAMPLE && !read_sample(parser, field.bytes))
            return false;
    return true;
}

static bool choose_columns(struct pprof_parser *parser)
{
    struct stack_tree *tree = parser->tree;
    const struct pprof_tables *tables = &parser->tables;
    if (!pprof_column_choose(tables, parser->options->event, buf_span(&tree->events.at->name),
                             &parser->column))
        return false;
    struct pprof_column column;
    for (size_t i = 0; i < tables->types.count && pprof_column_read(tables, i, &column); i++) {
        struct pprof_target target = {i == parser->column.index ? 0 : SPAN_NONE, column.unit};
        if (target.event && parser->options->all_events)
            target.event = stack_tree_further_event(tree, column.name);
        if (target.event != SPAN_NONE &&
            !event_use(&tree->events.at[target.event], column.name, column.unit, tables->place))
            return false;
        VEC_PUSH(parser->targets, target);
    }
    return true;
}

// A heap profile that was taken at a program's end has nothing in use, which is its default.
static void advise(struct pprof_parser *parser)
{
    const char *file = parser->tables.place.file;
    struct span name = parser->column.name;
    struct buf others = {0};
    pprof_column_add_names(&others, &parser->tables, parser->column.index);
    if (!parser->has_samples)
        diag_note("%s: the profile has no samples; profile a longer run", file);
    else if (!parser->has_weight && others.size)
        diag_note("%s: every value of %.*s is zero; use --event to choose another: %s", file,
                  SPAN_SHOW(name), buf_string(&others));
    else if (parser->column.has_twin && !parser->options->event && parser->is_first)
        diag_note("using the event %.*s; use --event to choose another: %s", SPAN_SHOW(name),
                  buf_string(&others));
    if (parser->stack.has_nameless)
        diag_note("%s: some frames have only an address; to add names, run: go tool pprof -proto "
                  "PROGRAM PROFILE",
                  file);
    buf_free(&others);
}

// Any bytes may pass for a field or two, but not for a message that has sample types and strings.
static bool is_profile(struct span bytes)
{
    bool has_types = false, has_strings = false;
    struct cursor profile = {bytes};
    for (struct wire_field field; wire_next(&profile, &field);) {
        has_types |= field.number == PROFILE_SAMPLE_TYPE && field.kind == WIRE_BYTES;
        has_strings |= field.number == PROFILE_STRING && field.bytes.size == 0;
    }
    return has_types && has_strings && !profile.overrun;
}

static bool read_profile(struct pprof_parser *parser)
{
    parser->stack =
        pprof_stack_make(&parser->tables, &parser->tree->frames, parser->options->lines);
    if (!choose_columns(parser) || !read_samples(parser))
        return false;
    caveats_merge(&parser->tree->caveats, &parser->tables.caveats);
    advise(parser);
    return true;
}

static bool opens_profile(struct span head)
{
    return wire_opens_profile(head) || is_profile(head);
}

// The caller frees the tables, which start zeroed, in any case.
static bool read_tables(struct input *in, struct pprof_tables *tables)
{
    struct span bytes;
    if (!input_rest(in, &bytes))
        return false;
    if (!opens_profile(bytes))
        return input_reject(in);
    return pprof_tables_read(tables, bytes, in->place);
}

static bool read_file(struct input *in, struct reading *reading)
{
    struct pprof_parser parser = {reading->tree, reading->options, reading->state,
                                  .is_first = !reading->tree->events.at->inputs};
    bool ok = read_tables(in, &parser.tables) && read_profile(&parser);
    parser.state->mixes_files |= parser.tables.mixes_files;
    pprof_stack_free(&parser.stack);
    pprof_tables_free(&parser.tables);
    free(parser.targets.at);
    return ok;
}

// Reading would drop the events that have negative stacks.
static bool list_events(struct input *in, struct intern *names)
{
    struct pprof_tables tables = {0};
    bool ok = read_tables(in, &tables) && pprof_column_list(&tables, names);
    pprof_tables_free(&tables);
    return ok;
}

static bool finish(struct reading *reading)
{
    const struct pprof_state *state = reading->state;
    if (!pprof_negatives_subtract(&state->negatives, reading->options->by_label, reading->tree))
        return false;
    if (state->mixes_files)
        stack_shape_merge_files(reading->tree);
    return true;
}

static void free_state(void *state)
{
    free(((struct pprof_state *)state)->negatives.at);
}

const struct format pprof_format = {
    .name = "pprof",
    .description = "a pprof profile",
    .advice = "record one with Go's runtime/pprof, for example",
    .threads_advice =
        "threads are read from the sample labels '" PPROF_THREAD "' and '" PPROF_TID "'",
    .converter = "pprof2collapsed",
    .probe = opens_profile,
    .state_size = sizeof(struct pprof_state),
    .read = read_file,
    .finish = finish,
    .free = free_state,
    .list_events = list_events,
};
