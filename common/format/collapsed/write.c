#include "format/collapsed/write.h"

#include "base/decimal.h"
#include "base/utf8.h"
#include "format/collapsed/line.h"
#include "stacks/shape.h"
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

static void add_stacks(const struct stack_tree *tree, struct output *out)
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
            buf_add_char(&out->buf, ' ');
            decimal_add(&out->buf, self, tree->decimals);
            buf_add_char(&out->buf, '\n');
            output_step(out);
        }
        buf_add_char(&line, ';');
    }
    stack_walk_end(&walk);
    buf_free(&line);
}

bool collapsed_write(struct stack_tree *tree, const struct collapsed_options *options,
                     struct output *out)
{
    if (!stack_tree_check_weight(tree))
        return false;
    stack_shape_rename(tree, escape, tree);
    size_t start = out->buf.size;
    if (options->header && unit_is_known(tree->unit)) {
        buf_add_string(&out->buf, "# " COLLAPSED_UNIT_KEY ": ");
        unit_add(&out->buf, tree->unit);
        buf_add_char(&out->buf, '\n');
    }
    if (options->budget)
        stack_budget_apply(tree, options->threads, options->budget, out->buf.size - start);
    add_stacks(tree, out);
    return true;
}
