#include "format/nps/fit.h"

#include <inttypes.h>

#include "format/nps/layout.h"
#include "stacks/frame.h"

bool nps_is_thread(const struct stack_tree *tree, uint32_t node, enum nps_threads threads)
{
    struct span name;
    uint64_t tid;
    if (tree->nodes.at[node].depth != 1 || threads == NPS_THREADS_NONE)
        return false;
    return threads == NPS_THREADS_FIRST ||
           frame_parse_thread(stack_tree_name(tree, node), &name, &tid);
}

// async-profiler and perf's collapser mark a frame's kind: "_[j]" compiled, "_[k]" kernel.
static struct span without_kind(struct span frame)
{
    bool marked = frame.size > 4 && span_starts(span_from(frame, frame.size - 4), "_[") &&
                  is_alnum(frame.data[frame.size - 2]) && span_ends(frame, "]");
    return marked ? span_head(frame, frame.size - 4) : frame;
}

static void drop_kinds(struct stack_tree *tree)
{
    uint32_t count = intern_count(&tree->frames), *renamed = mem_alloc(count, sizeof *renamed);
    bool any = false;
    for (uint32_t frame = 0; frame < count; frame++) {
        struct span name = intern_get(&tree->frames, frame), bare = without_kind(name);
        renamed[frame] = bare.size == name.size ? frame : intern_add(&tree->frames, bare);
        any |= renamed[frame] != frame;
    }
    if (any)
        stack_tree_rename(tree, renamed);
    free(renamed);
}

// VisualVM walks the tree by recursion, and the JVM's stack holds a few thousand levels.
static void shorten_deep_stacks(struct stack_tree *tree, const struct nps_options *options)
{
    size_t count = tree->nodes.count, outer = (options->max_depth - 1) / 2;
    size_t inner = options->max_depth - 1 - outer;
    uint64_t shortened = 0;
    // By node: its depth below its thread, and its ancestor at depth `outer`.
    uint32_t *depths = mem_alloc(count, sizeof *depths), *stems = mem_alloc(count, sizeof *stems);
    for (uint32_t node = 1; node < count; node++) {
        uint32_t parent = tree->nodes.at[node].parent;
        depths[node] = depths[parent] + !nps_is_thread(tree, node, options->threads);
        stems[node] = depths[node] <= outer ? node : stems[parent];
    }
    // Shortened stacks are no deeper than the limit, so none is shortened twice.
    for (uint32_t node = 1; node < count; node++) {
        if (depths[node] <= options->max_depth || tree->nodes.at[node].self == 0)
            continue;
        uint32_t gap =
            stack_tree_child(tree, stems[node], stack_tree_frame(tree, span_of("[...]")));
        stack_tree_move(tree, node, stack_tree_graft(tree, gap, node, inner));
        shortened++;
    }
    if (shortened)
        diag_warn(NOWHERE,
                  "shortened %" PRIu64 " stack%s to %" PRIu64 " frames, with [...] for the middle; "
                  "--max-depth allows more, as far as VisualVM's own stack does",
                  shortened, plural(shortened), options->max_depth);
    free(stems);
    free(depths);
}

struct method {
    uint64_t weight;
    struct span name;
    uint32_t frame;
};

static int compare_methods(const void *left, const void *right)
{
    const struct method *a = left, *b = right;
    return a->weight != b->weight ? compare_numbers(b->weight, a->weight)
                                  : span_compare(a->name, b->name);
}

// Siblings differ in method, so this also keeps a node's children within their 16 bits.
static void fold_light_methods(struct stack_tree *tree, enum nps_threads threads)
{
    if (intern_count(&tree->frames) <= NPS_MOST_METHODS)
        return;
    uint32_t other = stack_tree_frame(tree, span_of("[other]")),
             count = intern_count(&tree->frames);
    struct method *methods = mem_alloc(count, sizeof *methods);
    uint32_t *renamed = mem_alloc(count, sizeof *renamed), used = 0;
    for (uint32_t frame = 0; frame < count; frame++) {
        methods[frame] = (struct method){0, intern_get(&tree->frames, frame), frame};
        renamed[frame] = frame;
    }
    uint64_t *totals = stack_tree_totals(tree), folded_weight = 0;
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        struct method *method = &methods[tree->nodes.at[node].frame];
        if (totals[node] && !nps_is_thread(tree, node, threads)) {
            used += method->weight == 0;
            method->weight = add_saturating(method->weight, totals[node]);
        }
    }
    if (used > NPS_MOST_METHODS) {
        mem_sort(methods, count, sizeof *methods, compare_methods);
        for (uint32_t rank = NPS_MOST_METHODS - 1; rank < used; rank++)
            renamed[methods[rank].frame] = other;
        for (uint32_t node = 1; node < tree->nodes.count; node++)
            folded_weight +=
                renamed[tree->nodes.at[node].frame] == other ? tree->nodes.at[node].self : 0;
        diag_warn(NOWHERE,
                  "a snapshot has a limit of %d methods; the lightest %" PRIu32
                  ", with %.3g%% of the self cost, are folded into [other]",
                  NPS_MOST_METHODS, used - NPS_MOST_METHODS + 1,
                  100 * (double)folded_weight / (double)tree->total);
        stack_tree_rename(tree, renamed);
    }
    free(totals);
    free(renamed);
    free(methods);
}

void nps_fit_shape(struct stack_tree *tree, const struct nps_options *options)
{
    drop_kinds(tree);
    shorten_deep_stacks(tree, options);
    fold_light_methods(tree, options->threads);
}

static bool is_exact(const struct stack_tree *tree, const struct scaler *scaler)
{
    for (size_t node = 1; node < tree->nodes.count; node++)
        if ((wide_t)tree->nodes.at[node].self * scaler->multiplier % scaler->divisor)
            return false;
    return true;
}

struct scaler nps_fit_times(const struct stack_tree *tree, uint64_t unit, int *shift)
{
    // A weight is unit / 10^exponent microseconds.
    unsigned natural = 3 + tree->decimals;
    for (; natural > 0 && unit % 10 == 0; natural--)
        unit /= 10;
    unsigned exponent = natural;
    // Whole microseconds must not round a short profile away, nor blur the proportions of decimals.
    uint64_t least = tree->decimals ? 1000 : 1, most = ((uint64_t)1 << 8 * NPS_TIME_WIDTH) - 1;
    struct scaler scaler = scaler_make(unit, power_of_ten(exponent));
    while (scaler_once(&scaler, tree->total) < least && !is_exact(tree, &scaler))
        scaler = scaler_make(unit, power_of_ten(--exponent));
    while (scaler_once(&scaler, tree->total) > most)
        scaler = scaler_make(unit, power_of_ten(++exponent));
    *shift = (int)natural - (int)exponent;
    return scaler;
}
