//      inclusive       self  function
//     51  100.0%   1   2.0%  main
//     35   68.6%   0   0.0%    buy
//     35   68.6%  30  58.8%      (+12) tax
#include "view/report_tree.h"

#include <inttypes.h>

#include "summary/outline.h"
#include "view/amount.h"
#include "view/report_text.h"

enum {
    LEVEL_INDENT = 2,
    // A deeper row states its level, so that the text grows no faster than the tree.
    DEEPEST_INDENT = 32,
    NAME_WIDTH = 48, // with its indent
};

// The order in which columns give their room to the names.
enum { SPARE_SELF_AMOUNT = 1, SPARE_INCLUSIVE_AMOUNT, SPARE_SELF };

// The part of a row that says where it stands.
static void add_level(struct table *table, struct outline_row row, size_t deepest)
{
    buf_printf(&table->cells, "%*s", (int)(LEVEL_INDENT * MIN(row.level, deepest)), "");
    if (row.level > deepest)
        buf_printf(&table->cells, "[%" PRIu32 "] ", row.level);
    if (row.skipped)
        buf_printf(&table->cells, "(+%" PRIu32 ") ", row.skipped);
    buf_add_string(&table->cells, TABLE_NAME);
}

static void add_frame(struct table *table, const struct frames *frames, uint32_t id, bool lines)
{
    struct frame frame = frames_get(frames, id);
    struct buf label = {0};
    frame.file = span_basename(frame.file);
    if (lines)
        frame_add_label(&label, frame);
    table_add_text(table, lines ? buf_span(&label) : frames_name(frames, id));
    buf_free(&label);
}

// By node. The caller frees the array.
static uint64_t *self_costs(const struct stack_tree *tree)
{
    uint64_t *costs = mem_alloc(tree->nodes.count, sizeof *costs);
    for (size_t node = 0; node < tree->nodes.count; node++)
        costs[node] = stack_tree_self(tree, node);
    return costs;
}

static struct outline outline_of(const struct stack_tree *tree, const uint64_t *totals,
                                 const struct report_options *options, uint64_t share,
                                 size_t screenful)
{
    bool share_is_set = share != REPORT_SHARE_UNSET, top_is_set = options->top != REPORT_TOP_UNSET;
    uint64_t *selves = options->sort == REPORT_BY_SELF ? self_costs(tree) : NULL;
    const uint64_t *ranks = options->sort == REPORT_BY_INCLUSIVE ? totals : selves;
    struct outline outline = outline_make(
        tree, totals,
        (struct outline_options){
            share_at_least(stack_tree_total(tree), share_is_set ? share : SHARE_PERCENT),
            top_is_set ? options->top : screenful, share_is_set && !top_is_set, ranks});
    free(selves);
    return outline;
}

static void write_omissions(const struct outline *outline, uint64_t total, struct output *out)
{
    if (outline->heaviest_left_out) {
        buf_add_string(&out->buf, "... and calls of up to ");
        amount_add_share(&out->buf, outline->heaviest_left_out, total, 2);
        buf_add_string(&out->buf, " each; a lower --min shows them\n");
    }
    bool skips = false;
    for (size_t i = 0; i < outline->rows.count; i++)
        skips |= outline->rows.at[i].skipped > 0;
    if (skips)
        buf_add_string(&out->buf, "(+N) stands for N skipped frames; --top 0 shows them\n");
}

static const struct runtime *leading_runtime(const struct stack_tree *tree,
                                             const struct summary *summary,
                                             const struct outline *outline)
{
    struct span names[TABLE_SCREENFUL];
    size_t count = MIN(outline->rows.count, TABLE_SCREENFUL);
    for (size_t i = 0; i < count; i++)
        names[i] = frames_name(&tree->frames, tree->nodes.at[outline->rows.at[i].node].frame);
    return report_leading_runtime(summary, names, count);
}

void report_write_tree(const struct stack_tree *tree, const struct summary *summary,
                       const struct report_options *options,
                       struct report_tree_options tree_options, struct output *out)
{
    // A heading of more than a line takes its room from the rows.
    size_t extra = report_write_heading(summary, options, out) - 1;
    uint64_t *totals = stack_tree_totals(tree);
    size_t screenful = TABLE_SCREENFUL - (options->headers ? 0 : extra);
    struct outline outline = outline_of(tree, totals, options, tree_options.share, screenful);
    const struct runtime *runtime =
        options->pattern ? NULL : leading_runtime(tree, summary, &outline);
    if (runtime && options->top == REPORT_TOP_UNSET) {
        free(outline.rows.at);
        outline =
            outline_of(tree, totals, options, tree_options.share, screenful - REPORT_ADVICE_LINES);
    }
    struct table table = {options->width, .name_width = NAME_WIDTH};
    report_add_cost_columns(&table, SPARE_INCLUSIVE_AMOUNT,
                            (struct table_column){"inclusive", .is_essential = true});
    report_add_cost_columns(&table, SPARE_SELF_AMOUNT, (struct table_column){"self", SPARE_SELF});
    table_add_column(&table, (struct table_column){"function", .is_text = true});
    // Indents take up to half of a terminal's width.
    size_t deepest = options->width ? options->width / 2 / LEVEL_INDENT : DEEPEST_INDENT;
    for (size_t i = 0; i < outline.rows.count; i++) {
        uint32_t node = outline.rows.at[i].node;
        // The self cost of one stack depends on the stacks, as that of a function does not.
        report_add_cost(summary, options, &table, REPORT_INCLUSIVE, totals[node]);
        report_add_cost(summary, options, &table, REPORT_INCLUSIVE, stack_tree_self(tree, node));
        add_level(&table, outline.rows.at[i], MIN(deepest, DEEPEST_INDENT));
        add_frame(&table, &tree->frames, tree->nodes.at[node].frame, tree_options.lines);
    }
    table_write(&table, out);
    write_omissions(&outline, stack_tree_total(tree), out);
    report_write_advice(runtime, options, out);
    free(outline.rows.at);
    free(totals);
}
