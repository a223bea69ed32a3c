#include "graph/unfold.h"

#include <assert.h>

#include "graph/invocations.h"
#include "stacks/weight.h"

// Below this part of the total, guesses cannot change the picture by much, and get no
// note. The figure is a choice, not a measurement.
enum { NOTED_FROM_ONE_IN = 20 };

// By node.
static uint32_t *make_frames(const struct unfolding *unfolding, const struct call_graph *graph)
{
    uint32_t *frames = mem_alloc(graph->functions.count, sizeof *frames);
    for (size_t i = 0; i < graph->functions.count; i++) {
        const struct graph_function *function = &graph->functions.at[i];
        struct span file = call_graph_name(graph, function->file);
        struct span name = call_graph_name(graph, function->name);
        if (unfolding->files && file.size && !span_is(file, "???"))
            frames[i] = frames_add_position(&unfolding->tree->frames, name, file, function->line);
        else
            frames[i] = frames_add(&unfolding->tree->frames, name);
    }
    uint32_t *by_node = mem_alloc(graph->nodes.count, sizeof *by_node);
    for (size_t node = 0; node < graph->nodes.count; node++)
        by_node[node] = frames[graph->nodes.at[node].function];
    free(frames);
    return by_node;
}

// By node, the stack that its roots stand on.
static uint32_t *make_bases(const struct unfolding *unfolding, const struct call_graph *graph)
{
    uint32_t *bases = mem_alloc(graph->nodes.count, sizeof *bases);
    for (size_t node = 0; unfolding->threads && node < graph->nodes.count; node++) {
        uint32_t thread = graph->nodes.at[node].thread;
        bool same = node > 0 && thread == graph->nodes.at[node - 1].thread;
        bases[node] =
            same ? bases[node - 1] : stack_tree_thread(unfolding->tree, span_of("thread"), thread);
    }
    return bases;
}

static bool replay_stacks(const struct call_graph *graph, const struct planting *planting)
{
    struct id_table path = {0}; // by depth
    struct replay replay = replay_begin(graph);
    bool ok = true;
    for (enum replay_step step; ok && (step = replay_next(&replay));) {
        if (step == REPLAY_LEAVE)
            continue;
        uint32_t node = replay.top->node;
        uint32_t parent =
            replay.depth ? id_table_get(&path, replay.depth - 1) : planting->bases[node];
        uint32_t stack = stack_tree_child(planting->tree, parent, planting->frames[node]);
        id_table_set(&path, replay.depth, stack);
        ok = stack_tree_add(planting->tree, stack, replay.top->invocation->self, planting->place);
    }
    replay_end(&replay);
    free(path.at);
    return ok;
}

bool unfold_graph(const struct call_graph *graph, struct place place, void *context)
{
    struct unfolding *unfolding = context;
    if (!stack_weight_use_unit(unfolding->tree, graph->unit, place))
        return false;
    // The reader has seen to it that all runs count one event.
    assert(unit_equal(unfolding->tree->unit, graph->unit));
    struct planting planting = {unfolding->tree, make_frames(unfolding, graph),
                                make_bases(unfolding, graph), place};
    bool ok = graph->exact
                  ? replay_stacks(graph, &planting)
                  : estimate_stacks(graph, &planting, unfolding->budget, &unfolding->guesswork);
    free(planting.frames);
    free(planting.bases);
    return ok;
}

#define THE_CURE "; self costs are exact, and for native code cg-record records the true stacks"

void unfold_finish(const struct unfolding *unfolding)
{
    double total = (double)unfolding->tree->total;
    double in_cycles = (double)unfolding->guesswork.in_cycles;
    if (in_cycles > total / NOTED_FROM_ONE_IN)
        diag_note("%.0f%% of the cost runs through cycles of calls, where the order of frames is a "
                  "guess and may be far from the truth" THE_CURE,
                  100 * in_cycles / total);
    else if (unfolding->guesswork.in_doubt > total / NOTED_FROM_ONE_IN)
        diag_note("the profile holds calls but no stacks, so below a function with several callers "
                  "the order of frames is a guess" THE_CURE);
}
