#include "format/collapsed/read.h"

#include "format/collapsed/counts.h"
#include "format/header.h"
#include "stacks/label.h"
#include "stacks/transform/shape.h"

// Text that is mostly no stacks is given up after this many bad lines, and not only at its end.
enum { MOST_BAD_LINES = 100000 };

// Over all inputs.
struct collapsed_state {
    struct buf overridden;  // the first unit that the input gave in spite of --unit
    struct id_table frames; // by the label's id among the tree's strings
    bool mixes_files;       // a header says so
};

struct collapsed_prefix {
    size_t end; // just past a semicolon
    uint32_t node, label;
};

struct collapsed_parser {
    struct input *in;
    const struct reading *reading;
    struct stack_tree *tree;
    struct id_table *frames;

    // What the header says. It applies once a stack follows.
    struct buf event, unit_text;
    struct unit unit;
    struct caveats caveats;
    bool has_header, is_applied;
    bool has_unit_line, has_event_line; // since the last stack
    uint64_t factor;                    // from its unit to the tree's

    uint64_t stacks, bad_lines;
    uint64_t doubtful; // stacks that look more like another program's "  name: 12"
    struct counts counts;
    // In sorted input a line shares most of its frames with the one before.
    struct buf previous;
    VEC(struct collapsed_prefix) prefixes;
};

// `label` is an id among the tree's strings.
static uint32_t frame_of(struct collapsed_parser *parser, uint32_t label)
{
    if (id_table_get(parser->frames, label) == NO_ID)
        id_table_set(parser->frames, label, label_add(&parser->tree->frames, label));
    return parser->frames->at[label];
}

// The node of a stack: the root if all its frames are empty, NO_ID after an error.
static uint32_t find_stack(struct collapsed_parser *parser, struct span stack)
{
    struct stack_tree *tree = parser->tree;
    size_t shared = span_shared_prefix(stack, buf_span(&parser->previous));
    parser->previous.size = shared;
    buf_add(&parser->previous, span_from(stack, shared));
    while (VEC_LAST(parser->prefixes).end > shared)
        parser->prefixes.count--;

    struct intern *strings = &tree->frames.functions.strings;
    struct collapsed_prefix prefix = VEC_LAST(parser->prefixes);
    struct span rest = span_from(stack, prefix.end);
    while (rest.size) {
        if (span_skip(&rest, ";"))
            continue;
        if (!stack_tree_check_depth(parser->prefixes.count, parser->in->place))
            return NO_ID;
        size_t start = stack.size - rest.size;
        prefix.label = intern_split(strings, &rest, ';', prefix.label);
        prefix.node = stack_tree_child(tree, prefix.node, frame_of(parser, prefix.label));
        prefix.end = start + intern_get(strings, prefix.label).size + 1;
        VEC_PUSH(parser->prefixes, prefix);
    }
    return prefix.node;
}

// One unit in place of several changes proportions, and not only labels.
static void note_overridden(const struct collapsed_parser *parser)
{
    struct buf *first = &((struct collapsed_state *)parser->reading->state)->overridden, name = {0};
    unit_add(&name, parser->unit);
    if (first->size == 0)
        buf_set(first, buf_span(&name));
    else if (name.size && !span_equal(buf_span(first), buf_span(&name)))
        diag_warn(parser->in->place,
                  "--unit overrides both %s and %s, so their weights were added without conversion",
                  buf_string(first), buf_string(&name));
    buf_free(&name);
}

static bool apply_header(struct collapsed_parser *parser)
{
    const struct read_options *options = parser->reading->options;
    struct stack_tree *tree = parser->tree;
    struct event *event = tree->events.at;
    if (unit_is_known(options->unit)) {
        note_overridden(parser);
        parser->unit = options->unit;
    }
    if (event->inputs && unit_is_known(event->unit) != unit_is_known(parser->unit))
        diag_warn(parser->in->place, "added stacks that have no unit to stacks that have one, "
                                     "assuming the same unit; keep their header, or give --unit");
    struct unit before = event->unit;
    if (!event_use(event, buf_span(&parser->event), parser->unit, parser->in->place))
        return false;
    parser->factor = event_factor(event, parser->unit);
    tree->caveats.grain *= event_factor(event, before);
    parser->caveats.grain *= parser->factor;
    caveats_merge(&tree->caveats, &parser->caveats);
    parser->caveats = (struct caveats){0};
    parser->is_applied = true;
    parser->has_unit_line = parser->has_event_line = false;
    return true;
}

static void read_header(struct collapsed_parser *parser, struct collapsed_line line)
{
    struct unit unit = unit_parse(line.value);
    if (line.kind == COLLAPSED_UNIT && !unit_is_known(unit)) {
        diag_warn(
            parser->in->place,
            "ignored the invalid unit '%.*s'; use a time such as 10ns, or a name such as bytes",
            SPAN_SHOW(line.value));
        return;
    }
    bool contradicts = false;
    if (line.kind == COLLAPSED_UNIT) {
        contradicts = parser->has_unit_line && !unit_equal(parser->unit, unit);
        buf_set(&parser->unit_text, line.value);
        parser->unit = unit_parse(buf_span(&parser->unit_text));
        parser->has_unit_line = true;
        parser->event.size = parser->has_event_line ? parser->event.size : 0;
    } else if (line.kind == COLLAPSED_EVENT) {
        contradicts = parser->has_event_line && !span_equal(buf_span(&parser->event), line.value);
        buf_set(&parser->event, line.value);
        parser->has_event_line = true;
    } else if (line.kind == COLLAPSED_CAVEAT) {
        header_take_caveat(line.value, &parser->caveats);
    } else if (line.kind == COLLAPSED_FILES) {
        ((struct collapsed_state *)parser->reading->state)->mixes_files = true;
    }
    if (contradicts)
        diag_warn(parser->in->place,
                  "this header directly follows a different one; if several files were sorted "
                  "together, some stacks now have the wrong unit or event");
    parser->has_header = true;
    parser->is_applied = false;
}

static bool read_stack(struct collapsed_parser *parser, struct collapsed_line line)
{
    struct stack_tree *tree = parser->tree;
    if (!parser->is_applied && !apply_header(parser))
        return false;
    uint32_t node = find_stack(parser, line.stack);
    if (node == NO_ID)
        return false;
    parser->stacks++;
    parser->doubtful += parser->prefixes.count <= 2 &&
                        (span_starts(line.stack, " ") || span_starts(line.stack, "\t") ||
                         span_ends(line.stack, ":") || span_ends(line.stack, "="));
    // Other collapsers write a sample without frames as " 12".
    node = stack_tree_descend(tree, node, NULL, 0);
    struct counts_line seen = {.nanoseconds = parser->unit.nanoseconds, node};
    if (!counts_see(&parser->counts, line, seen, parser->in->place) &&
        parser->counts.expected == READ_COUNTS_TWO) {
        parser->in->damaged = true;
        diag_warn(parser->in->place, "left out a line that has one count instead of two");
        return true;
    }
    if (parser->factor > 1)
        line.weight = decimal_multiply(line.weight, parser->factor);
    return event_add_decimal(tree->events.at, node, line.weight, parser->in->place);
}

static bool is_mostly_bad(const struct collapsed_parser *parser)
{
    return parser->bad_lines &&
           parser->bad_lines + parser->doubtful > parser->stacks - parser->doubtful;
}

static bool leave_out(struct collapsed_parser *parser, struct collapsed_line line, struct span text)
{
    const char *other = parser->reading->identify ? parser->reading->identify(text) : NULL;
    if (other)
        return diag_error(parser->in->place,
                          "this line belongs to %s, not to collapsed stacks; pass the files "
                          "separately, or choose one format with --format",
                          other);
    // What stands before the first stack is no part of the profile, and so no loss.
    parser->in->damaged |= parser->stacks > 0 || parser->has_header;
    text = span_trim(text);
    struct span word = span_chop_while(&text, is_not_blank);
    if (line.kind == COLLAPSED_NO_WEIGHT)
        diag_warn(parser->in->place,
                  "left out a line that ends in '%.*s' instead of a weight such as 12 or 2.5",
                  SPAN_SHOW(word));
    else
        diag_warn_loss(parser->in->place,
                       (struct loss){"left out a weight of #", decimal_approximate(line.weight)},
                       "a line has a weight but no stack");
    return ++parser->bad_lines < MOST_BAD_LINES || !is_mostly_bad(parser) ||
           input_reject(parser->in);
}

static bool read_line(struct collapsed_parser *parser, struct span text)
{
    struct input *in = parser->in;
    if (in->unterminated && input_is_cut_gzip(in)) {
        input_warn_cut_off(in, in->place.line,
                           (struct loss){"left out # partial line(s); the rest is missing", 1});
        return true;
    }
    struct collapsed_line line = collapsed_line_parse(text);
    // We end every line, so text with our header that does not was cut.
    if (in->unterminated && parser->has_header && span_trim(text).size) {
        input_warn_cut_off(
            in, in->place.line,
            (struct loss){"# last line(s) had no newline, and may be incomplete", 1});
        if (line.kind != COLLAPSED_STACK)
            return true;
    }
    if (line.kind == COLLAPSED_STACK)
        return read_stack(parser, line);
    if (line.kind == COLLAPSED_COUNTS && !counts_declare(&parser->counts, in->place))
        return false;
    if (collapsed_is_header(line.kind))
        read_header(parser, line);
    else if (line.kind != COLLAPSED_COMMENT)
        return leave_out(parser, line, text);
    return true;
}

static bool read_lines(struct collapsed_parser *parser)
{
    struct input *in = parser->in;
    // The empty string is the table's first.
    functions_add_string(&parser->tree->frames.functions, span_of(""));
    VEC_PUSH(parser->prefixes, (struct collapsed_prefix){0, STACK_ROOT, NO_ID});
    for (struct span line; input_line(in, &line);)
        if (!read_line(parser, line))
            return false;
    if (parser->stacks == 0 && parser->has_header && !parser->bad_lines && !in->failed)
        return diag_error((struct place){in->place.file}, "the input has a header but no stacks");
    if (parser->stacks == 0 || is_mostly_bad(parser))
        return input_reject(in);
    if (parser->has_unit_line && !unit_equal(parser->unit, parser->tree->events.at->unit) &&
        !unit_is_known(parser->reading->options->unit))
        diag_warn((struct place){in->place.file},
                  "ignored a unit header that comes after the last stack, perhaps because of "
                  "sorting; keep the header first, or give --unit");
    caveats_merge(&parser->tree->caveats, &parser->caveats);
    return !in->failed &&
           counts_settle(&parser->counts, parser->tree, (struct place){in->place.file});
}

static bool read_stacks(struct input *in, struct reading *reading)
{
    struct collapsed_state *state = reading->state;
    struct collapsed_parser parser = {in, reading, reading->tree, &state->frames};
    // What may be a differential has a tree of its own, to be taken apart.
    struct stack_tree own = stack_tree_make();
    struct id_table own_frames = {0};
    enum read_counts counts = reading->options->counts;
    parser.counts.expected = counts;
    if (counts == READ_COUNTS_AUTO || counts == READ_COUNTS_TWO) {
        parser.tree = &own;
        parser.frames = &own_frames;
    }
    bool ok = read_lines(&parser) &&
              stack_tree_merge(reading->tree, &own,
                               (const char *[]){"the earlier input", in->place.file});
    stack_tree_free(&own);
    free(own_frames.at);
    free(parser.counts.lines.at);
    buf_free(&parser.event);
    buf_free(&parser.unit_text);
    buf_free(&parser.previous);
    free(parser.prefixes.at);
    return ok;
}

static bool finish(struct reading *reading)
{
    struct stack_tree *tree = reading->tree;
    if (((const struct collapsed_state *)reading->state)->mixes_files)
        stack_shape_merge_files(tree);
    if (!tree->is_differential)
        return true;
    // A flame graph makes each stack as wide as the greater of its two counts.
    struct event *events[] = {&tree->events.at[0], &tree->events.at[1]};
    return event_match(events, (const char *[]){"the second count", "the first count"}) &&
           (events[0]->total <= UINT64_MAX - events[1]->total ||
            diag_error(NOWHERE, SUM_TOO_LARGE));
}

static void free_state(void *context)
{
    struct collapsed_state *state = context;
    buf_free(&state->overridden);
    free(state->frames.at);
}

const struct format collapsed_format = {
    .name = "collapsed",
    .description = "collapsed stacks",
    .advice = "each line should look like: root;caller;leaf 12",
    .has_one_event = true,
    .state_size = sizeof(struct collapsed_state),
    .read = read_stacks,
    .finish = finish,
    .free = free_state,
};
