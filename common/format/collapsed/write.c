#include "format/collapsed/write.h"

#include "base/text/decimal.h"
#include "base/text/utf8.h"
#include "format/collapsed/line.h"
#include "format/header.h"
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
    if (span_chop_while(&stem, tree->events.at->decimals ? collapsed_is_in_count : is_digit).size &&
        span_chop(&stem, " "))
        out->data[start + stem.size] = '_';
    // At the start of a line, these would read as a comment.
    if (span_starts(safe, "# "))
        out->data[start + 1] = '_';
    else if (span_is(safe, "#"))
        buf_add_char(out, '_');
    return !span_equal(span_from(buf_span(out), start), label);
}

static void add_weight(const struct stack_tree *tree, uint64_t weight, struct output *out)
{
    buf_add_char(&out->buf, ' ');
    decimal_add(&out->buf, weight, tree->events.at->decimals);
}

static void add_stacks(const struct stack_tree *tree, struct output *out)
{
    struct buf line = {0};
    struct stack_walk walk = stack_walk_begin(tree);
    for (enum stack_step step; (step = stack_walk_next(&walk));) {
        struct span label = stack_tree_label(tree, walk.node);
        uint64_t self = stack_tree_self(tree, walk.node);
        uint64_t before = tree->is_differential ? event_value(&tree->events.at[1], walk.node) : 0;
        if (step == STACK_LEAVE) {
            line.size -= label.size + 1;
            continue;
        }
        buf_add(&line, label);
        if (self || before) {
            buf_add(&out->buf, buf_span(&line));
            if (tree->is_differential)
                add_weight(tree, before, out);
            add_weight(tree, self, out);
            buf_add_char(&out->buf, '\n');
            output_step(out);
        }
        buf_add_char(&line, ';');
    }
    stack_walk_end(&walk);
    buf_free(&line);
}

// What a header says, besides what the tree does.
struct collapsed_header {
    bool is_left_out, mixes_files;
};

static struct collapsed_header make_labels(struct stack_tree *tree,
                                           const struct collapsed_options *options)
{
    struct collapsed_header header = {options->no_header,
                                      stack_shape_mixes_files(tree, options->labels.lines)};
    stack_labels_flatten(tree, options->labels, escape, tree);
    return header;
}

static void add_header(const struct stack_tree *tree, const struct caveats *caveats,
                       struct collapsed_header header, struct buf *out)
{
    if (header.is_left_out)
        return;
    header_add_unit(out, "# ", tree->events.at->unit);
    header_add(out, "# ", HEADER_EVENT, buf_span(&tree->events.at->name));
    header_add_caveats(out, "# ", caveats);
    if (tree->is_differential)
        header_add(out, "# ", HEADER_COUNTS, span_of(HEADER_TWO_COUNTS));
    if (header.mixes_files)
        buf_add_string(out, "# " HEADER_MIXED_FILES "\n");
}

// The header grows if the stacks turn out not to fit.
static void apply_budget(struct stack_tree *tree, struct collapsed_header header, uint64_t budget)
{
    struct caveats sampled = tree->caveats;
    caveats_merge(&sampled,
                  &(struct caveats){{[CAVEAT_SAMPLED] = true}, false, stack_tree_total(tree)});
    struct buf shorter = {0}, longer = {0};
    add_header(tree, &tree->caveats, header, &shorter);
    add_header(tree, &sampled, header, &longer);
    if (!stack_budget_fits(tree, budget - MIN(shorter.size, budget)))
        stack_budget_apply(tree, budget, longer.size);
    buf_free(&shorter);
    buf_free(&longer);
}

bool collapsed_write(struct stack_tree *tree, const struct collapsed_options *options,
                     struct output *out)
{
    if (!stack_tree_check_weight(tree))
        return false;
    struct collapsed_header header = make_labels(tree, options);
    if (options->budget)
        apply_budget(tree, header, options->budget);
    add_header(tree, &tree->caveats, header, &out->buf);
    add_stacks(tree, out);
    return true;
}

void collapsed_write_differential(struct stack_tree *tree, const struct collapsed_options *options,
                                  struct output *out)
{
    enum { LARGE_TEXT = 1000000000 };
    struct collapsed_header header = make_labels(tree, options);
    if (!stack_budget_fits(tree, LARGE_TEXT))
        diag_note("these stacks take more than 1 GB as text; collapsed2svg --before OLD NEW draws "
                  "the same flame graph without the text, and much faster");
    add_header(tree, &tree->caveats, header, &out->buf);
    add_stacks(tree, out);
}
