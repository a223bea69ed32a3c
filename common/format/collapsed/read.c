#include "format/collapsed/read.h"

#include "format/collapsed/line.h"
#include "format/sniff.h"

struct prefix {
    size_t end; // just past a semicolon
    uint32_t node;
};

struct reader {
    struct input *in;
    struct stack_tree *tree;
    unsigned most_decimals;
    // In sorted input a line shares most of its frames with the one before.
    struct buf previous;
    VEC(struct prefix) prefixes;
};

static void rescale(struct stack_tree *tree, uint64_t multiplier, uint64_t divisor)
{
    struct scaler scaler = scaler_make(multiplier, divisor);
    tree->total = 0;
    for (size_t node = 1; node < tree->nodes.count; node++) {
        tree->nodes.at[node].self = scaler_next(&scaler, tree->nodes.at[node].self);
        tree->total += tree->nodes.at[node].self;
    }
}

// Weights are kept as whole numbers, with as many decimals as the input has and the total allows.
static bool add_weight(struct reader *reader, uint32_t node, struct decimal weight)
{
    struct stack_tree *tree = reader->tree;
    while (weight.exponent + (int)tree->decimals < 0 && tree->decimals < reader->most_decimals &&
           tree->total <= UINT64_MAX / 10) {
        rescale(tree, 10, 1);
        tree->decimals++;
    }
    while (tree->decimals > 0 &&
           decimal_in_units(weight, tree->decimals) + tree->total > UINT64_MAX) {
        rescale(tree, 1, 10);
        reader->most_decimals = --tree->decimals;
    }
    wide_t units = decimal_in_units(weight, tree->decimals);
    if (units > UINT64_MAX)
        return diag_error(reader->in->place, SUM_TOO_LARGE);
    return stack_tree_add(tree, node, (uint64_t)units, reader->in->place);
}

// The node of a stack: the root if all its frames are empty, NO_ID after an error.
static uint32_t find_stack(struct reader *reader, struct span stack)
{
    struct stack_tree *tree = reader->tree;
    size_t shared = span_shared_prefix(stack, buf_span(&reader->previous));
    reader->previous.size = shared;
    buf_add(&reader->previous, span_from(stack, shared));
    while (VEC_LAST(reader->prefixes).end > shared)
        reader->prefixes.count--;

    uint32_t node = VEC_LAST(reader->prefixes).node;
    struct span rest = span_from(stack, VEC_LAST(reader->prefixes).end);
    while (rest.size) {
        if (span_skip(&rest, ";"))
            continue;
        if (!stack_tree_check_depth(reader->prefixes.count, reader->in->place))
            return NO_ID;
        size_t start = stack.size - rest.size;
        uint32_t frame = frames_add_next(&tree->frames, &rest, ';', tree->nodes.at[node].frame);
        node = stack_tree_child(tree, node, frame);
        VEC_PUSH(reader->prefixes,
                 (struct prefix){start + frames_label(&tree->frames, frame).size + 1, node});
    }
    return node;
}

// Sets `*found` if the line is a stack.
static bool read_line(struct reader *reader, struct span text, bool *found)
{
    struct collapsed_line line = collapsed_line_parse(text);
    if (line.kind == COLLAPSED_NO_WEIGHT)
        diag_warn(reader->in->place,
                  "left out a line that ends in '%.*s', not in a weight such as 12 or 2.5",
                  SPAN_SHOW(line.word));
    if (line.kind == COLLAPSED_NO_STACK)
        diag_warn_loss(reader->in->place,
                       (struct loss){"left out a weight of #", decimal_approximate(line.weight)},
                       "a line has no stack");
    if (line.kind != COLLAPSED_STACK)
        return true;
    uint32_t node = find_stack(reader, line.stack);
    // Other collapsers write a sample without frames as " 12".
    if (node == STACK_ROOT)
        node = stack_tree_child(reader->tree, node,
                                frames_add(&reader->tree->frames, span_of(FRAME_UNKNOWN)));
    *found = true;
    return node != NO_ID && add_weight(reader, node, line.weight);
}

static bool refuse(const struct sniff *sniff, const struct input *in)
{
    return sniff_refuse(sniff, in, "collapsed stacks", "a line should read: root;caller;leaf 12");
}

bool collapsed_read(struct input *in, void *tree)
{
    struct sniff sniff = sniff_input(in);
    if (sniff.format != FORMAT_COLLAPSED && sniff.format != FORMAT_UNKNOWN)
        return refuse(&sniff, in);
    struct reader reader = {.in = in, .tree = tree, .most_decimals = DECIMAL_MOST_PLACES};
    VEC_PUSH(reader.prefixes, (struct prefix){0, STACK_ROOT});
    bool ok = true, found = false;
    for (struct span line; ok && input_line(in, &line);) {
        if (in->unterminated && input_is_cut_gzip(in))
            input_warn_cut_off(in, in->place.line,
                               (struct loss){"left out # half line(s) and all that came after", 1});
        else
            ok = read_line(&reader, line, &found);
    }
    buf_free(&reader.previous);
    free(reader.prefixes.at);
    sniff.format = FORMAT_UNKNOWN;
    return ok && (found || refuse(&sniff, in));
}
