// How close estimated stacks come to the truth. tests/bench/README.md defines the two measures.
//
//     accuracy overlap STACKS TRUE_STACKS
//     accuracy inclusive STACKS CALLGRIND_FILE
#include <math.h>
#include <stdio.h>

#include "../unit/check.h"
#include "format/callgrind/read.h"
#include "format/collapsed/read.h"

static bool read_file(const char *path, cli_reader *read, void *context)
{
    return cli_read_files((struct cli_words){&path, 1, 0}, read, context);
}

// Copies the stacks to `into`, each recursion cut back to its first frame. Returns their weights by
// node of `into`, in an array of `room`.
static uint64_t *without_loops(const struct stack_tree *tree, struct stack_tree *into, size_t room)
{
    uint64_t *weights = mem_alloc(room, sizeof *weights);
    uint32_t *copies = mem_alloc(tree->nodes.count, sizeof *copies);
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        uint32_t frame = frames_add(&into->frames, stack_tree_label(tree, node));
        uint32_t parent = copies[tree->nodes.at[node].parent], earlier = parent;
        while (earlier != STACK_ROOT && into->nodes.at[earlier].frame != frame)
            earlier = into->nodes.at[earlier].parent;
        copies[node] = earlier != STACK_ROOT ? earlier : stack_tree_child(into, parent, frame);
        weights[copies[node]] += tree->nodes.at[node].self;
    }
    free(copies);
    return weights;
}

static bool print_overlap(const struct stack_tree *estimate, const char *path)
{
    struct stack_tree truth = stack_tree_make(), both = stack_tree_make();
    bool ok = read_file(path, collapsed_read, &(struct collapsed_reader){&truth});
    size_t room = estimate->nodes.count + truth.nodes.count;
    uint64_t *ours = without_loops(estimate, &both, room);
    uint64_t *theirs = without_loops(&truth, &both, room), shared = 0;
    for (size_t node = 0; node < room; node++)
        shared += MIN(ours[node], theirs[node]);
    if (ok)
        printf("%.1f%%\n", 100 * (double)shared / (double)truth.total);
    free(ours);
    free(theirs);
    stack_tree_free(&both);
    stack_tree_free(&truth);
    return ok;
}

// By frame, the weight of the stacks that hold it.
static uint64_t *inclusive_costs(const struct stack_tree *tree)
{
    uint64_t *costs = mem_alloc(frames_count(&tree->frames), sizeof *costs);
    uint32_t *counted_for = mem_alloc(frames_count(&tree->frames), sizeof *counted_for);
    for (uint32_t leaf = 1; leaf < tree->nodes.count; leaf++) {
        uint64_t weight = tree->nodes.at[leaf].self;
        for (uint32_t node = leaf; weight && node != STACK_ROOT;
             node = tree->nodes.at[node].parent) {
            uint32_t frame = tree->nodes.at[node].frame;
            costs[frame] += counted_for[frame] != leaf ? weight : 0;
            counted_for[frame] = leaf;
        }
    }
    free(counted_for);
    return costs;
}

// Valgrind states a function's inclusive cost as that of its nodes outside recursion.
static bool print_inclusive_error(const struct call_graph *graph, struct place place, void *context)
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
    bool overlap = argc == 4 && strcmp(argv[1], "overlap") == 0;
    if (argc != 4 || (!overlap && strcmp(argv[1], "inclusive") != 0))
        diag_exit(EXIT_USAGE, "usage: accuracy overlap|inclusive STACKS TRUTH");
    struct stack_tree estimate = stack_tree_make();
    struct callgrind_reader reader = {.take = print_inclusive_error, .context = &estimate};
    bool ok =
        read_file(argv[2], collapsed_read, &(struct collapsed_reader){&estimate}) &&
        (overlap ? print_overlap(&estimate, argv[3]) : read_file(argv[3], callgrind_read, &reader));
    callgrind_reader_free(&reader);
    stack_tree_free(&estimate);
    return ok ? EXIT_DONE : EXIT_BAD;
}
