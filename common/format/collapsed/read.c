#include "format/collapsed/read.h"

#include <stdio.h>

#include "format/sniff.h"
#include "stacks/weight.h"

struct collapsed_prefix {
    size_t end; // just past a semicolon
    uint32_t node;
};

struct collapsed_parser {
    struct input *in;
    struct collapsed_reader *reader;
    struct sniff sniff;
    uint64_t offset;   // of the line, roughly
    bool found;        // a stack
    uint64_t factor;   // from the input's unit to the tree's; 0 while it has given none
    bool unit_is_idle; // a unit has been given, and no stack since
    struct differential differential;
    // In sorted input a line shares most of its frames with the one before.
    struct buf previous;
    VEC(struct collapsed_prefix) prefixes;
};

// The node of a stack: the root if all its frames are empty, NO_ID after an error.
static uint32_t find_stack(struct collapsed_parser *parser, struct span stack)
{
    struct stack_tree *tree = parser->reader->tree;
    size_t shared = span_shared_prefix(stack, buf_span(&parser->previous));
    parser->previous.size = shared;
    buf_add(&parser->previous, span_from(stack, shared));
    while (VEC_LAST(parser->prefixes).end > shared)
        parser->prefixes.count--;

    uint32_t node = VEC_LAST(parser->prefixes).node;
    struct span rest = span_from(stack, VEC_LAST(parser->prefixes).end);
    while (rest.size) {
        if (span_skip(&rest, ";"))
            continue;
        if (!stack_tree_check_depth(parser->prefixes.count, parser->in->place))
            return NO_ID;
        size_t start = stack.size - rest.size;
        uint32_t frame = frames_add_next(&tree->frames, &rest, ';', tree->nodes.at[node].frame);
        node = stack_tree_child(tree, node, frame);
        VEC_PUSH(parser->prefixes, (struct collapsed_prefix){
                                       start + frames_label(&tree->frames, frame).size + 1, node});
    }
    return node;
}

static void warn_of_no_unit(const struct collapsed_parser *parser)
{
    struct buf name = {0};
    unit_add(&name, parser->reader->tree->unit);
    diag_warn(parser->in->place,
              "stacks without a unit are added up with others, as if they too were in %.*s; "
              "write them all with --header, or give --unit",
              SPAN_SHOW(buf_span(&name)));
    buf_free(&name);
}

static bool use_unit(struct collapsed_parser *parser, struct unit unit)
{
    struct stack_tree *tree = parser->reader->tree;
    bool had_none = tree->total > 0 && !unit_is_known(tree->unit);
    if (!stack_weight_use_unit(tree, unit, parser->in->place))
        return false;
    parser->factor = stack_weight_factor(tree, unit);
    if (had_none)
        warn_of_no_unit(parser);
    return true;
}

// Of the unit that the input has given last, or 0.
static uint64_t nanoseconds_now(const struct collapsed_parser *parser)
{
    return parser->factor * parser->reader->tree->unit.nanoseconds;
}

static bool state_unit(struct collapsed_parser *parser, struct unit unit)
{
    if (parser->unit_is_idle && nanoseconds_now(parser) != unit.nanoseconds)
        diag_warn(parser->in->place, "this unit follows another that has no stacks; if files were "
                                     "sorted together, some stacks now have the wrong unit");
    parser->unit_is_idle = true;
    return use_unit(parser, unit);
}

// One unit in place of several changes proportions, and not only labels.
static void override_unit(const struct collapsed_parser *parser, struct unit unit)
{
    char *first = parser->reader->overridden, name[sizeof parser->reader->overridden];
    struct buf spelling = {0};
    unit_add(&spelling, unit);
    snprintf(name, sizeof name, "%s", buf_string(&spelling));
    buf_free(&spelling);
    if (!*first)
        memcpy(first, name, sizeof name);
    else if (strcmp(first, name) != 0)
        diag_warn(parser->in->place,
                  "--unit overrides both %s and %s, so their weights add up as they stand", first,
                  name);
}

static bool read_unit(struct collapsed_parser *parser, struct span text)
{
    struct unit unit = unit_parse(text);
    if (!unit_is_known(unit)) {
        diag_warn(parser->in->place,
                  "left out a unit of '%.*s'; write a time such as 10ns, or a name",
                  SPAN_SHOW(text));
    } else if (unit_is_known(parser->reader->unit)) {
        override_unit(parser, unit);
    } else {
        return state_unit(parser, unit);
    }
    return true;
}

static bool read_stack(struct collapsed_parser *parser, struct collapsed_line line)
{
    struct stack_tree *tree = parser->reader->tree;
    if (!parser->found && !parser->factor && unit_is_known(tree->unit))
        warn_of_no_unit(parser);
    parser->found = true;
    parser->unit_is_idle = false;
    uint32_t node = find_stack(parser, line.stack);
    if (node == NO_ID)
        return false;
    // Other collapsers write a sample without frames as " 12".
    if (node == STACK_ROOT)
        node = stack_tree_descend(tree, node, NULL, 0);
    if (differential_is_open(&parser->differential) &&
        !differential_see(&parser->differential, line, node, nanoseconds_now(parser),
                          parser->in->place) &&
        parser->reader->counts == COLLAPSED_TWO) {
        diag_warn(parser->in->place, "left out a line that has one count, not two");
        return true;
    }
    if (parser->factor > 1)
        line.weight = decimal_multiply(line.weight, parser->factor);
    return stack_weight_add(tree, node, line.weight, parser->in->place);
}

static bool refuse(const struct collapsed_parser *parser)
{
    return sniff_refuse(&parser->sniff, parser->in, FORMAT_COLLAPSED,
                        "a line should read: root;caller;leaf 12");
}

// Many lines of other formats are valid stacks, as a callgrind file's "10 3" is, but some line near
// their start is not. Only then is the input's format in doubt.
static bool leave_out(struct collapsed_parser *parser, struct collapsed_line line, struct span text)
{
    if (parser->offset < SNIFF_SIZE) {
        enum format guess = sniff_guess(&parser->sniff);
        if (guess != FORMAT_COLLAPSED && guess != FORMAT_UNKNOWN)
            return refuse(parser);
    }
    struct span word = span_chop_while(&text, is_not_blank);
    if (line.kind == COLLAPSED_NO_WEIGHT)
        diag_warn(parser->in->place,
                  "left out a line that ends in '%.*s', not in a weight such as 12 or 2.5",
                  SPAN_SHOW(word));
    else
        diag_warn_loss(parser->in->place,
                       (struct loss){"left out a weight of #", decimal_approximate(line.weight)},
                       "a line has no stack");
    return true;
}

static bool read_line(struct collapsed_parser *parser, struct span text)
{
    struct collapsed_line line = collapsed_line_parse(text);
    if (line.kind == COLLAPSED_STACK)
        return read_stack(parser, line);
    if (line.kind == COLLAPSED_UNIT)
        return read_unit(parser, line.unit);
    return line.kind == COLLAPSED_COMMENT || leave_out(parser, line, span_trim(text));
}

static bool settle_counts(const struct collapsed_parser *parser)
{
    struct collapsed_reader *reader = parser->reader;
    struct place file = {parser->in->place.file};
    bool two;
    if (!differential_judge(&parser->differential, reader->tree, file, &two))
        return false;
    if (reader->has_read && two != reader->has_differential)
        return diag_error(file, "a differential and plain stacks do not add up; draw them apart");
    reader->has_read = true;
    reader->has_differential = two;
    return !two || differential_take_apart(&parser->differential, reader->tree, file);
}

bool collapsed_read(struct input *in, void *context)
{
    struct collapsed_reader *reader = context;
    struct collapsed_parser parser = {in, reader, sniff_keep(in), .differential = {reader->counts}};
    VEC_PUSH(parser.prefixes, (struct collapsed_prefix){0, STACK_ROOT});
    bool ok = !unit_is_known(reader->unit) || use_unit(&parser, reader->unit);
    for (struct span line; ok && input_line(in, &line); parser.offset += line.size + 1) {
        if (in->unterminated && input_is_cut_gzip(in))
            input_warn_cut_off(in, in->place.line,
                               (struct loss){"left out # half line(s) and all that came after", 1});
        else
            ok = read_line(&parser, line);
    }
    ok = ok && (parser.found || refuse(&parser)) && !in->failed && settle_counts(&parser);
    differential_free(&parser.differential);
    buf_free(&parser.previous);
    free(parser.prefixes.at);
    return ok;
}
