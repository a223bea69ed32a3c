#include "graph/unfold.h"

#include <assert.h>

#include "graph/invocations.h"
#include "names/syntax.h"
#include "stacks/weight.h"

// Below this part of the total, guesses cannot change the picture by much, and get no
// note. The figure is a choice, not a measurement.
#define NOTED_FROM_ONE_IN 20.0

// The work of an estimate grows with the budget, however small the graph. So graphs wait until they
// come to this many nodes and calls, whose reading takes about as long, and then share the budget.
// Each counts for a few more, as even an empty one takes memory.
enum { MOST_WAITING = 200000, LEAST_GRAPH_SIZE = 10 };

// By node.
static uint32_t *make_frames(const struct unfolding *unfolding, const struct call_graph *graph)
{
    uint32_t *frames = mem_alloc(graph->functions.count, sizeof *frames);
    for (size_t i = 0; i < graph->functions.count; i++) {
        const struct graph_function *function = &graph->functions.at[i];
        if (i + PREFETCH_AHEAD < graph->functions.count)
            intern_prefetch(&unfolding->tree->frames.labels,
                            call_graph_name(graph, function[PREFETCH_AHEAD].name));
        struct span file = call_graph_name(graph, function->file);
        struct span name = call_graph_name(graph, function->name);
        if (unfolding->files && name_is_known_path(file))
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

// By call, or NULL without lines. `frames` is by node.
static uint32_t *make_call_frames(struct unfolding *unfolding, const struct call_graph *graph,
                                  const uint32_t *frames)
{
    if (!unfolding->lines)
        return NULL;
    uint32_t *by_call = mem_alloc(graph->calls.count, sizeof *by_call);
    for (size_t i = 0; i < graph->calls.count; i++) {
        struct graph_call call = graph->calls.at[i];
        struct span file = call_graph_name(graph, call.file);
        by_call[i] = frames[call.caller];
        // One of PHP's own functions has no source, and the line of its caller.
        if (!call.line || !name_is_known_path(file) || span_is(file, "php:internal"))
            continue;
        uint32_t name = graph->functions.at[graph->nodes.at[call.caller].function].name;
        by_call[i] = frames_add_position(&unfolding->tree->frames, call_graph_name(graph, name),
                                         file, call.line);
        unfolding->found_lines = true;
    }
    return by_call;
}

// Such as "shop pid=4242". A run that states no pid has its number, as in "shop.php run=2".
static void name_process(const struct unfolding *unfolding, const struct call_graph *graph,
                         struct place place, struct buf *name)
{
    struct span command = call_graph_name(graph, graph->command), program = span_word(&command);
    buf_add(name, span_basename(program.size || !place.file ? program : span_of(place.file)));
    buf_add_string(name, graph->pid ? " pid=" : " run=");
    buf_add_number(name, graph->pid ? graph->pid : unfolding->runs);
}

// By node, the stack that its roots stand on.
static uint32_t *make_bases(const struct unfolding *unfolding, const struct call_graph *graph,
                            struct place place)
{
    struct stack_tree *tree = unfolding->tree;
    uint32_t *bases = mem_alloc(graph->nodes.count, sizeof *bases), base = STACK_ROOT;
    struct buf name = {0};
    if (!unfolding->processes) {
        buf_add_string(&name, "thread");
    } else if (unfolding->threads) {
        name_process(unfolding, graph, place, &name);
    } else {
        buf_add_char(&name, '[');
        name_process(unfolding, graph, place, &name);
        buf_add_char(&name, ']');
        base = stack_tree_child(tree, STACK_ROOT, frames_add(&tree->frames, buf_span(&name)));
    }
    for (size_t node = 0; node < graph->nodes.count; node++) {
        uint32_t thread = graph->nodes.at[node].thread;
        if (unfolding->threads && (node == 0 || thread != graph->nodes.at[node - 1].thread))
            base = stack_tree_thread(tree, buf_span(&name), thread);
        bases[node] = base;
    }
    buf_free(&name);
    return bases;
}

static void free_target(struct stack_target *target)
{
    free(target->frames);
    free(target->bases);
    free(target->call_frames);
}

static bool replay_stacks(const struct call_graph *graph, const struct stack_target *target)
{
    struct id_table path = {0}; // by depth
    struct replay replay = replay_begin(graph);
    bool ok = true;
    for (enum replay_step step; ok && (step = replay_next(&replay));) {
        if (step == REPLAY_LEAVE)
            continue;
        uint32_t node = replay.top->node;
        uint32_t parent =
            replay.depth ? id_table_get(&path, replay.depth - 1) : target->bases[node];
        if (target->call_frames && replay.depth)
            parent = stack_tree_child(target->tree, target->tree->nodes.at[parent].parent,
                                      target->call_frames[replay.top->invocation->call]);
        uint32_t stack = stack_tree_child(target->tree, parent, target->frames[node]);
        id_table_set(&path, replay.depth, stack);
        ok = stack_tree_add(target->tree, stack, replay.top->invocation->self, target->place);
    }
    replay_end(&replay);
    free(path.at);
    return ok;
}

void unfold_free(struct unfolding *unfolding)
{
    for (size_t i = 0; i < unfolding->waiting.count; i++) {
        call_graph_free(&unfolding->waiting.at[i].graph);
        free_target(&unfolding->waiting.at[i].target);
    }
    VEC_FREE(unfolding->waiting);
    unfolding->waiting_size = 0;
}

// Half of the budget is shared by cost, and half evenly, so that a light run keeps some detail. The
// runs still to come are not known, so the shares are of those so far.
static bool estimate_in_share(struct unfolding *unfolding, const struct call_graph *graph,
                              const struct stack_target *target)
{
    double by_cost = (double)graph->total / MAX(unfolding->total, 1);
    double budget = (double)unfolding->budget * (by_cost + 1 / (double)unfolding->runs) / 2;
    return estimate_stacks(graph, target, (uint64_t)MAX(budget, 1), &unfolding->guesswork);
}

static bool estimate_waiting(struct unfolding *unfolding)
{
    bool ok = true;
    for (size_t i = 0; ok && i < unfolding->waiting.count; i++)
        ok = estimate_in_share(unfolding, &unfolding->waiting.at[i].graph,
                               &unfolding->waiting.at[i].target);
    unfold_free(unfolding);
    return ok;
}

bool unfold_graph(const struct call_graph *graph, struct place place, void *context)
{
    struct unfolding *unfolding = context;
    if (!stack_weight_use_unit(unfolding->tree, graph->unit, place))
        return false;
    // The reader has seen to it that all runs count one event.
    assert(unit_equal(unfolding->tree->unit, graph->unit));
    unfolding->runs++;
    unfolding->total += (double)graph->total;
    struct stack_target target = {unfolding->tree, make_frames(unfolding, graph),
                                  make_bases(unfolding, graph, place), place};
    target.call_frames = make_call_frames(unfolding, graph, target.frames);
    size_t size =
        unfolding->waiting_size + graph->nodes.count + graph->calls.count + LEAST_GRAPH_SIZE;
    if (!graph->exact && size < MOST_WAITING) {
        VEC_PUSH(unfolding->waiting,
                 (struct unfolding_graph){call_graph_copy_costs(graph), target});
        unfolding->waiting_size = size;
        return true;
    }
    bool ok = graph->exact
                  ? replay_stacks(graph, &target)
                  : estimate_waiting(unfolding) && estimate_in_share(unfolding, graph, &target);
    free_target(&target);
    return ok;
}

#define THE_CURE "; self costs are exact, and for native code cg-record records the true stacks"

bool unfold_finish(struct unfolding *unfolding)
{
    if (!estimate_waiting(unfolding))
        return false;
    if (unfolding->lines && !unfolding->found_lines)
        diag_note("--lines finds no lines of calls; Xdebug records them, and so does Callgrind for "
                  "code built with -g, but cg-record does not");
    double total = (double)unfolding->tree->total;
    double in_cycles = (double)unfolding->guesswork.in_cycles;
    if (in_cycles > total / NOTED_FROM_ONE_IN)
        diag_note("%.0f%% of the cost runs through cycles of calls, where the order of frames is a "
                  "guess and may be far from the truth" THE_CURE,
                  100 * in_cycles / total);
    else if (unfolding->guesswork.in_doubt > total / NOTED_FROM_ONE_IN)
        diag_note("the profile holds calls but no stacks, so below a function with several callers "
                  "the order of frames is a guess" THE_CURE);
    return true;
}
