#include "format/nps/fit.h"

#include <inttypes.h>

#include "format/nps/layout.h"
#include "stacks/transform/reduce.h"
#include "stacks/transform/shape.h"

// VisualVM 2.1 opens 7.4 million nodes in its default heap of 768 MB, with every view.
#define MOST_NODES 7000000

// async-profiler and perf's collapser mark a frame's kind: "_[j]" compiled, "_[k]" kernel.
static bool drop_kind(void *unused, struct span label, struct buf *out)
{
    (void)unused;
    bool marked = label.size > 4 && span_starts(span_from(label, label.size - 4), "_[") &&
                  is_alnum(label.data[label.size - 2]) && span_ends(label, "]");
    buf_add(out, span_head(label, marked ? label.size - 4 : label.size));
    return marked;
}

void nps_fit_shape(struct stack_tree *tree, const struct nps_options *options)
{
    stack_shape_relabel(tree, drop_kind, NULL);
    stack_reduce(tree, (struct stack_limit){"VisualVM", MOST_NODES});
    // VisualVM walks the tree by recursion, and the JVM's stack holds a few thousand levels.
    uint64_t shortened = stack_shape_shorten(tree, options->max_depth, options->threads);
    if (shortened)
        diag_warn(NOWHERE,
                  "shortened %" PRIu64 " stack%s to %" PRIu64
                  " frames, replacing the middle with [...]; you can raise --max-depth, but "
                  "VisualVM fails on stacks of a few thousand frames",
                  shortened, plural(shortened), options->max_depth);
    // Siblings differ in method, so this also keeps a node's children within their 16 bits.
    struct stack_folding folding = stack_shape_fold(tree, NPS_MOST_METHODS, options->threads);
    if (folding.frames)
        diag_warn(NOWHERE,
                  "a snapshot has a limit of %d methods, so the cheapest %" PRIu32
                  ", with %.3g%% of the self cost, were merged into [other]",
                  NPS_MOST_METHODS, folding.frames,
                  100 * (double)folding.self / (double)stack_tree_total(tree));
}

struct scaler nps_fit_times(const struct stack_tree *tree, int *shift)
{
    // Whole microseconds must not round a short profile away, nor blur the proportions of decimals.
    struct time_field field = {3, tree->events.at->decimals ? 1000 : 1,
                               ((uint64_t)1 << 8 * NPS_TIME_WIDTH) - 1};
    // A true time is worth more than a column's width. Any other figure only gives proportions.
    if (!tree->events.at->unit.nanoseconds)
        field.most = NPS_LONGEST_SHOWN;
    return event_fit(tree->events.at, nps_weight_time(tree), field, shift);
}
