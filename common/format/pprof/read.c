// A profile, as `go tool pprof -raw` shows one. Location 2 has a line of inlined code.
//
//     Samples:    samples/count cpu/nanoseconds
//                     3   30000000: 2 1
//     Locations   1: 0x4a1 M=1 main.main shop.go:20
//                 2: 0x4f0 M=1 main.tax shop.go:7
//                              main.buy shop.go:12
#include "format/pprof/read.h"

#include "format/pprof/column.h"
#include "format/pprof/stack.h"
#include "format/sniff.h"
#include "stacks/weight.h"

struct pprof_parser {
    struct pprof_reader *reader;
    struct pprof_tables tables;
    struct pprof_column column;
    struct pprof_stack stack;
    uint64_t factor; // from the column's unit to the tree's
    bool has_samples, has_weight, has_threads;
};

struct pprof_sample {
    size_t value_count;
    uint64_t value;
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
        if (field.number == SAMPLE_VALUES && sample->value_count++ == parser->column.index)
            sample->value = number;
    }
    return true;
}

static uint32_t root_of(struct pprof_parser *parser, const struct pprof_sample *sample)
{
    struct stack_tree *tree = parser->reader->tree;
    if (!sample->has_tid && sample->thread.size == 0)
        return STACK_ROOT;
    parser->has_threads = true;
    uint32_t frame = sample->has_tid ? frames_add_thread(&tree->frames, sample->thread, sample->tid)
                                     : frames_add(&tree->frames, sample->thread);
    // A thread's own weight has the thread for its location too.
    if (parser->stack.path.count == 1 && parser->stack.path.at[0] == frame && sample->has_tid)
        return STACK_ROOT;
    return stack_tree_child(tree, STACK_ROOT, frame);
}

static bool add_sample(struct pprof_parser *parser, const struct pprof_sample *sample)
{
    struct stack_tree *tree = parser->reader->tree;
    struct place place = parser->tables.place;
    if (sample->value_count != parser->tables.types.count)
        return diag_error(place, "a sample has %zu value%s for %zu sample type%s; is it damaged?",
                          sample->value_count, plural(sample->value_count),
                          parser->tables.types.count, plural(parser->tables.types.count));
    if (sample->value > INT64_MAX)
        return diag_error(place,
                          "a value is negative, as in a profile made with -diff_base or -base; "
                          "convert the two profiles apart, and compare them with collapsed-diff");
    parser->has_samples = true;
    if (sample->value == 0)
        return true;
    parser->has_weight = true;
    uint32_t node = stack_tree_descend(tree, root_of(parser, sample), parser->stack.path.at,
                                       parser->stack.path.count);
    struct decimal weight = {sample->value, -parser->tables.shift};
    return stack_weight_add(tree, node, decimal_multiply(weight, parser->factor), place);
}

static bool read_sample(struct pprof_parser *parser, struct span message)
{
    struct pprof_sample sample = {.thread = span_of("")};
    struct cursor cursor = {message};
    pprof_stack_clear(&parser->stack);
    for (struct wire_field field; wire_next(&cursor, &field);) {
        if (field.number <= SAMPLE_VALUES && !read_list(parser, field, &sample))
            return false;
        if (field.number == SAMPLE_LABEL && parser->reader->threads &&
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

static bool choose_column(struct pprof_parser *parser)
{
    struct pprof_reader *reader = parser->reader;
    struct pprof_column *column = &parser->column;
    struct span earlier = buf_span(&reader->type);
    if (!pprof_column_choose(&parser->tables, reader->event, earlier, column) ||
        !stack_weight_use_unit(reader->tree, column->unit, parser->tables.place))
        return false;
    parser->factor = stack_weight_factor(reader->tree, column->unit);
    if (earlier.size && !span_equal(earlier, column->name))
        diag_warn(parser->tables.place, "added its %.*s to the %.*s of the files before it",
                  SPAN_SHOW(column->name), SPAN_SHOW(earlier));
    return true;
}

// A heap profile that was taken at a program's end has nothing in use, which is its default.
static void advise(struct pprof_parser *parser)
{
    struct pprof_reader *reader = parser->reader;
    const char *file = parser->tables.place.file;
    struct span name = parser->column.name;
    struct buf others = {0};
    pprof_column_add_names(&others, &parser->tables, parser->column.index);
    if (!parser->has_samples)
        diag_note("%s: the profile has no samples; profile a longer run", file);
    else if (!parser->has_weight && others.size)
        diag_note("%s: every %.*s is zero; --event picks another of: %s", file, SPAN_SHOW(name),
                  buf_string(&others));
    else if (parser->column.has_twin && !reader->event && reader->type.size == 0)
        diag_note("took %.*s; --event picks another of: %s", SPAN_SHOW(name), buf_string(&others));
    if (parser->stack.has_nameless)
        diag_note("%s: some frames are only addresses; to name them, run: go tool pprof -proto "
                  "PROGRAM PROFILE",
                  file);
    if (parser->has_weight && reader->lines && !parser->stack.has_positions)
        diag_note("%s: --lines finds no lines", file);
    if (parser->has_weight && reader->threads && !parser->has_threads)
        diag_note("%s: --threads finds no label '" PPROF_THREAD "' or '" PPROF_TID "'", file);
    if (reader->type.size == 0)
        buf_set(&reader->type, name);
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

static bool read_profile(struct pprof_parser *parser, struct span bytes, struct place place)
{
    struct pprof_reader *reader = parser->reader;
    if (!pprof_tables_read(&parser->tables, bytes, place))
        return false;
    if (parser->tables.types.count == 0)
        return diag_error(place, "the profile has no sample types; is it cut off?");
    parser->stack = pprof_stack_make(&parser->tables, &reader->tree->frames, reader->lines);
    if (!choose_column(parser) || !read_samples(parser))
        return false;
    advise(parser);
    return true;
}

bool pprof_read(struct input *in, void *reader)
{
    struct sniff sniff = sniff_keep(in);
    struct span bytes;
    if (!input_rest(in, &bytes))
        return false;
    if (!wire_opens_profile(bytes) && !is_profile(bytes))
        return sniff_refuse(&sniff, in, FORMAT_PPROF, "Go's runtime/pprof writes one");
    struct pprof_parser parser = {reader};
    bool ok = read_profile(&parser, bytes, in->place);
    pprof_stack_free(&parser.stack);
    pprof_tables_free(&parser.tables);
    return ok;
}
