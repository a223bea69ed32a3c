//     main;Shop.total;malloc 12
//     [packer tid=11];shop/Cart.total 2.5
#include "format/collapsed/read.h"

#include "format/sniff.h"

enum { MOST_DECIMALS = 18, MOST_EXPONENT = 9999 };

// digits x 10^exponent
struct weight {
    uint64_t digits;
    int exponent;
};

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

static void append_digits(struct weight *weight, struct span digits, bool after_point)
{
    for (size_t i = 0; i < digits.size; i++) {
        uint64_t longer;
        bool fits = !__builtin_mul_overflow(weight->digits, 10, &longer) &&
                    add_checked(&longer, (uint64_t)(digits.data[i] - '0'));
        if (fits)
            weight->digits = longer;
        weight->exponent += !fits - after_point;
    }
}

static bool parse_weight(struct span text, struct weight *weight)
{
    *weight = (struct weight){0};
    struct span whole = span_skip_while(&text, is_digit), fraction = {0};
    if (span_skip(&text, "."))
        fraction = span_skip_while(&text, is_digit);
    append_digits(weight, whole, false);
    append_digits(weight, fraction, true);
    if (span_skip(&text, "e") || span_skip(&text, "E")) {
        bool negative = !span_skip(&text, "+") && span_skip(&text, "-");
        uint64_t exponent;
        if (!span_to_number(text, &exponent))
            return false;
        weight->exponent += (negative ? -1 : 1) * (int)MIN(exponent, MOST_EXPONENT);
    } else if (text.size) {
        return false;
    }
    for (; weight->exponent < 0 && weight->digits % 10 == 0; weight->exponent++)
        weight->digits /= 10;
    return whole.size + fraction.size > 0;
}

// The weight in units of 10^-decimals, or more than 64 bits if it does not fit. It never rounds
// to nothing.
static wide_t in_units(struct weight weight, unsigned decimals)
{
    int exponent = weight.exponent + (int)decimals;
    if (exponent == 0 || weight.digits == 0)
        return weight.digits;
    if (exponent > 0)
        return exponent > 19 ? ~(wide_t)0 >> 1 : weight.digits * power_of_ten((unsigned)exponent);
    struct scaler scaler = scaler_make(1, power_of_ten((unsigned)MIN(-exponent, 20)));
    return MAX(scaler_once(&scaler, weight.digits), 1);
}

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
static bool add_weight(struct reader *reader, uint32_t node, struct weight weight)
{
    struct stack_tree *tree = reader->tree;
    while (weight.exponent + (int)tree->decimals < 0 && tree->decimals < reader->most_decimals &&
           tree->total <= UINT64_MAX / 10) {
        rescale(tree, 10, 1);
        tree->decimals++;
    }
    while (tree->decimals > 0 && in_units(weight, tree->decimals) + tree->total > UINT64_MAX) {
        rescale(tree, 1, 10);
        reader->most_decimals = --tree->decimals;
    }
    wide_t units = in_units(weight, tree->decimals);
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
        uint32_t frame = intern_split(&tree->frames, &rest, ';', tree->nodes.at[node].frame);
        node = stack_tree_child(tree, node, frame);
        VEC_PUSH(reader->prefixes,
                 (struct prefix){start + intern_get(&tree->frames, frame).size + 1, node});
    }
    return node;
}

// Sets `*found` if the line is a stack.
static bool read_line(struct reader *reader, struct span line, bool *found)
{
    span_chop_while(&line, is_blank);
    if (line.size == 0 || span_starts(line, "# "))
        return true;
    struct span stack = line, word = span_chop_while(&stack, is_not_blank);
    struct weight weight;
    if (!parse_weight(word, &weight)) {
        if (!span_starts(line, "#"))
            diag_warn(reader->in->place,
                      "left out a line that ends in '%.*s', not in a weight such as 12 or 2.5",
                      SPAN_SHOW(word));
        return true;
    }
    uint32_t node = find_stack(reader, span_head(stack, stack.size ? stack.size - 1 : 0));
    if (node == STACK_ROOT && stack.size == 0) {
        diag_warn(reader->in->place, "left out a weight of %.*s without a stack", SPAN_SHOW(word));
        return true;
    }
    // Other collapsers write a sample without frames as " 12".
    if (node == STACK_ROOT)
        node = stack_tree_child(reader->tree, node, stack_tree_frame(reader->tree, span_of("")));
    *found = true;
    return node != NO_ID && add_weight(reader, node, weight);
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
    struct reader reader = {.in = in, .tree = tree, .most_decimals = MOST_DECIMALS};
    VEC_PUSH(reader.prefixes, (struct prefix){0, STACK_ROOT});
    bool ok = true, found = false;
    for (struct span line; ok && input_line(in, &line);) {
        if (in->unterminated && input_is_cut_gzip(in))
            input_warn_cut_off(in, in->place.line, "left out half a line and all that came after");
        else
            ok = read_line(&reader, line, &found);
    }
    buf_free(&reader.previous);
    free(reader.prefixes.at);
    sniff.format = FORMAT_UNKNOWN;
    return ok && (found || refuse(&sniff, in));
}
