// How close stacks come to the truth. tests/bench/README.md defines the measures.
//
//     accuracy truth STACKS EXACT_PROFILE       the overlap and the pair error
//     accuracy inclusive STACKS PLAIN_PROFILE   how well an estimate of that profile has steered
#include <math.h>
#include <stdio.h>

#include "../unit/check.h"
#include "format/callgrind/read.h"
#include "format/collapsed/read.h"
#include "load/load.h"
#include "stacks/rewrite.h"
#include "stacks/transform/reorder.h"
#include "stacks/walk.h"

// They fit the bits of a word.
enum { HOT = 60 };

static struct stack_image keep_label(const struct stack_rewrite *rewrite, uint32_t node,
                                     uint32_t base)
{
    struct frames *frames = &rewrite->tree->frames;
    struct span label = frames_label(frames, rewrite->old[node].frame);
    return stack_rewrite_keep(rewrite, base, frames_add_name(frames, label));
}

// Functions are matched by name alone.
static bool read_stacks(const char *path, const struct format *format, struct stack_tree *tree)
{
    struct load_options options = {
        {.names_only = true, .budget = 2000000000}, format, .mangled = true};
    bool ok = load_stacks((struct cli_words){&path, 1}, &options, tree);
    stack_rewrite(tree, keep_label, NULL);
    return ok;
}

// Profilers differ on where code without a symbol begins, so its cost goes to its caller.
static struct stack_image hide_unnamed(const struct stack_rewrite *rewrite, uint32_t node,
                                       uint32_t base)
{
    struct stack_tree *tree = rewrite->tree;
    uint32_t frame = rewrite->old[node].frame;
    bool unnamed = span_starts(frames_label(&tree->frames, frame), "0x");
    return stack_image_at(unnamed ? base : stack_tree_child(tree, base, frame));
}

// Folds the recursion of both trees.
static double overlap(struct stack_tree *stacks, struct stack_tree *truth)
{
    stack_reorder_fold_recursion(stacks);
    stack_reorder_fold_recursion(truth);
    uint32_t *images = stack_tree_include(truth, stacks);
    uint64_t shared = 0;
    for (size_t node = 1; node < stacks->nodes.count; node++)
        shared += MIN(stack_tree_self(stacks, node), stack_tree_self(truth, images[node]));
    free(images);
    return (double)shared / (double)MAX(stack_tree_total(stacks), stack_tree_total(truth));
}

// By frame, the weight of the stacks that hold it.
static uint64_t *inclusive_costs(const struct stack_tree *tree)
{
    uint64_t *costs = mem_alloc(frames_count(&tree->frames), sizeof *costs);
    uint32_t *held = mem_alloc(frames_count(&tree->frames), sizeof *held);
    uint64_t *totals = stack_tree_totals(tree);
    struct stack_walk walk = stack_walk_begin(tree);
    for (enum stack_step step; (step = stack_walk_next(&walk));) {
        uint32_t frame = tree->nodes.at[walk.node].frame;
        if (step == STACK_ENTER)
            held[frame]++;
        else if (--held[frame] == 0)
            costs[frame] += totals[walk.node];
    }
    stack_walk_end(&walk);
    free(totals);
    free(held);
    return costs;
}

struct ranked {
    uint64_t cost;
    struct span name;
};

static int compare_ranks(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    return a->cost != b->cost ? compare_numbers(b->cost, a->cost) : span_compare(a->name, b->name);
}

// Neighbours in rank mostly call each other, so the choice is spread over all the ranks.
static struct intern choose_hot(const struct stack_tree *truth)
{
    uint64_t *costs = inclusive_costs(truth);
    VEC(struct ranked) ranks = {0};
    for (uint32_t frame = 0; frame < frames_count(&truth->frames); frame++)
        if (costs[frame] > stack_tree_total(truth) / 100 * 3 &&
            costs[frame] < stack_tree_total(truth) / 2)
            VEC_PUSH(ranks, (struct ranked){costs[frame], frames_label(&truth->frames, frame)});
    mem_sort(ranks.at, ranks.count, sizeof *ranks.at, compare_ranks);
    struct intern hot = {0};
    for (size_t i = 0; i < HOT && ranks.count; i++)
        intern_add(&hot, ranks.at[i * ranks.count / HOT].name);
    free(ranks.at);
    free(costs);
    return hot;
}

// By the greater and the lesser id of two hot functions, the share of the stacks that hold both.
static void count_pairs(const struct stack_tree *tree, const struct intern *hot,
                        double shares[HOT][HOT])
{
    uint64_t *totals = stack_tree_totals(tree), *held = mem_alloc(tree->nodes.count, sizeof *held);
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        uint32_t id = intern_find(hot, stack_tree_label(tree, node));
        held[node] = held[tree->nodes.at[node].parent];
        if (id == NO_ID || held[node] >> id & 1)
            continue;
        for (uint32_t other = 0; other < HOT; other++)
            if (held[node] >> other & 1)
                shares[MAX(id, other)][MIN(id, other)] +=
                    (double)totals[node] / (double)stack_tree_total(tree);
        held[node] |= (uint64_t)1 << id;
    }
    free(held);
    free(totals);
}

static double pair_error(const struct stack_tree *stacks, const struct stack_tree *truth)
{
    struct intern hot = choose_hot(truth);
    double ours[HOT][HOT] = {{0}}, theirs[HOT][HOT] = {{0}}, error = 0, sum = 0;
    count_pairs(stacks, &hot, ours);
    count_pairs(truth, &hot, theirs);
    for (size_t a = 0; a < HOT; a++) {
        for (size_t b = 0; b < a; b++) {
            error += fabs(ours[a][b] - theirs[a][b]);
            sum += theirs[a][b];
        }
    }
    intern_free(&hot);
    return error / sum;
}

static bool print_against_truth(struct stack_tree *stacks, const char *path)
{
    struct stack_tree truth = stack_tree_make();
    bool ok = read_stacks(path, &callgrind_format, &truth);
    if (ok) {
        stack_rewrite(stacks, hide_unnamed, NULL);
        stack_rewrite(&truth, hide_unnamed, NULL);
        double error = pair_error(stacks, &truth);
        printf("%.1f%% %.1f%%\n", 100 * overlap(stacks, &truth), 100 * error);
    }
    stack_tree_free(&truth);
    return ok;
}

// Valgrind states a function's inclusive cost as that of its nodes outside recursion.
static bool print_inclusive_error(void *context, struct call_graph *graph, struct place place)
{
    struct stack_tree *estimate = context;
    uint32_t *frames = mem_alloc(graph->nodes.count, sizeof *frames);
    for (uint32_t node = 0; node < graph->nodes.count; node++)
        frames[node] = check_frame_of(estimate, graph, node);
    uint64_t *stated = mem_alloc(frames_count(&estimate->frames), sizeof *stated);
    uint32_t *owners = mem_alloc_ids(frames_count(&estimate->frames));
    for (size_t node = 0; node < graph->nodes.count; node++)
        if (!graph->nodes.at[node].recursive)
            stated[frames[node]] += graph->nodes.at[node].self;
    for (size_t i = 0; i < graph->calls.count; i++)
        if (!graph->nodes.at[graph->calls.at[i].caller].recursive)
            stated[frames[graph->calls.at[i].caller]] += graph->calls.at[i].cost;
    // Of two functions with one name, one may call the other, and then their sum says nothing.
    for (size_t node = 0; node < graph->nodes.count; node++) {
        uint32_t *owner = &owners[frames[node]];
        if (*owner != NO_ID && *owner != graph->nodes.at[node].function)
            stated[frames[node]] = 0;
        *owner = graph->nodes.at[node].function;
    }
    free(owners);

    uint64_t *found = inclusive_costs(estimate);
    double error = 0, sum = 0;
    for (uint32_t frame = 0; frame < frames_count(&estimate->frames); frame++) {
        if (stated[frame] > graph->total / 100) {
            error += fabs((double)found[frame] - (double)stated[frame]);
            sum += (double)stated[frame];
        }
    }
    free(found);
    free(stated);
    free(frames);
    if (sum == 0)
        return diag_error(place, "no function has 1%% of the cost");
    printf("%.1f%%\n", 100 * error / sum);
    return true;
}

int main(int argc, char **argv)
{
    diag_setup("accuracy", false, false);
    bool truth = argc == 4 && strcmp(argv[1], "truth") == 0;
    if (argc != 4 || (!truth && strcmp(argv[1], "inclusive") != 0))
        diag_exit(EXIT_USAGE, "usage: accuracy truth|inclusive STACKS PROFILE");
    struct stack_tree estimate = stack_tree_make();
    struct callgrind_options graphs = {.take = print_inclusive_error, .context = &estimate};
    const char *profile = argv[3];
    bool ok = read_stacks(argv[2], &collapsed_format, &estimate) &&
              (truth ? print_against_truth(&estimate, profile)
                     : cli_read_files((struct cli_words){&profile, 1}, check_read_graphs, &graphs));
    stack_tree_free(&estimate);
    return ok ? EXIT_DONE : EXIT_BAD;
}
