#include "format/collapsed/write.h"

#include "base/text/decimal.h"
#include "base/text/utf8.h"
#include "format/collapsed/line.h"
#include "stacks/transform/shape.h"
#include "stacks/walk.h"

// Makes a label survive a line of stacks.
static bool escape(void *context, struct span label, struct buf *out)
{
    const struct stack_tree *tree = context;
    struct span name = label;
    size_t start = out->size;
    // Readers drop a byte-order mark at the start of a line.
    while (span_skip(&name, UTF8_BOM))
        continue;
    buf_add_one_line(out, name.size ? name : span_of(FRAME_UNKNOWN));
    buf_replace(out, start, ';', ':');

    // flamegraph.pl takes "step 2 5" for a frame with two counts. Before a weight with decimals,
    // our own reader would take "step 2.5" so too.
    struct span safe = span_from(buf_span(out), start), stem = safe;
    if (span_chop_while(&stem, tree->decimals ? collapsed_is_in_count : is_digit).size &&
        span_chop(&stem, " "))
        out->data[start + stem.size] = '_';
    // At the start of a line, these would read as a comment.
    if (span_starts(safe, "# "))
        out->data[start + 1] = '_';
    else if (span_is(safe, "#"))
        buf_add_char(out, '_');
    return !span_equal(span_from(buf_span(out), start), label);
}

// The two counts of a differential, by node.
struct count_pair {
    uint64_t old, new;
};

static void add_weight(const struct stack_tree *tree, uint64_t weight, struct output *out)
{
    buf_add_char(&out->buf, ' ');
    decimal_add(&out->buf, weight, tree->decimals);
}

// `pairs`, unless it is NULL, stands in for the weights.
static void add_stacks(const struct stack_tree *tree, const struct count_pair *pairs,
                       struct output *out)
{
    struct buf line = {0};
    struct stack_walk walk = stack_walk_begin(tree);
    for (enum stack_step step; (step = stack_walk_next(&walk));) {
        struct span label = stack_tree_label(tree, walk.node);
        uint64_t self = tree->nodes.at[walk.node].self;
        if (step == STACK_LEAVE) {
            line.size -= label.size + 1;
            continue;
        }
        buf_add(&line, label);
        if (self) {
            buf_add(&out->buf, buf_span(&line));
            if (pairs)
                add_weight(tree, pairs[walk.node].old, out);
            add_weight(tree, pairs ? pairs[walk.node].new : self, out);
            buf_add_char(&out->buf, '\n');
            output_step(out);
        }
        buf_add_char(&line, ';');
    }
    stack_walk_end(&walk);
    buf_free(&line);
}

static void add_header(const struct stack_tree *tree, struct output *out)
{
    if (unit_is_known(tree->unit)) {
        buf_add_string(&out->buf, "# " COLLAPSED_UNIT_KEY ": ");
        unit_add(&out->buf, tree->unit);
        buf_add_char(&out->buf, '\n');
    }
}

bool collapsed_write(struct stack_tree *tree, const struct collapsed_options *options,
                     struct output *out)
{
    if (!stack_tree_check_weight(tree))
        return false;
    stack_shape_rename(tree, escape, tree);
    size_t start = out->buf.size;
    if (options->header)
        add_header(tree, out);
    if (options->budget)
        stack_budget_apply(tree, options->threads, options->budget, out->buf.size - start);
    add_stacks(tree, NULL, out);
    return true;
}

void collapsed_write_differential(struct stack_tree trees[2], struct scaler scaler, bool header,
                                  struct output *out)
{
    struct stack_tree *old = &trees[0], *both = &trees[1];
    stack_shape_rename(old, escape, old);
    stack_shape_rename(both, escape, both);
    uint32_t *images = stack_tree_include(both, old);
    struct count_pair *pairs = mem_alloc(both->nodes.count, sizeof *pairs);
    for (size_t node = 1; node < old->nodes.count; node++)
        pairs[images[node]].old = old->nodes.at[node].self;
    for (size_t node = 1; node < both->nodes.count; node++) {
        pairs[node].new = scaler_next(&scaler, both->nodes.at[node].self);
        // The walk only asks whether there is any weight.
        both->nodes.at[node].self = MAX(pairs[node].old, pairs[node].new);
    }
    if (header)
        add_header(both, out);
    add_stacks(both, pairs, out);
    free(pairs);
    free(images);
}
