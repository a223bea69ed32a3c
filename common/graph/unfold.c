#include "graph/unfold.h"

#include "graph/invocations.h"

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
    struct frames *table = &unfolding->tree->frames;
    for (uint32_t i = 0; i < graph->functions.count; i++) {
        struct function function = call_graph_function(graph, i);
        if (i + PREFETCH_AHEAD < graph->functions.count)
            intern_prefetch(&table->functions.strings,
                            call_graph_name(graph, graph->functions.at[i + PREFETCH_AHEAD].name));
        frames[i] = unfolding->options.names_only ? frames_add_name(table, function.name)
                                                  : frames_add(table, (struct frame){function});
    }
    uint32_t *by_node = mem_alloc(graph->nodes.count, sizeof *by_node);
    for (size_t node = 0; node < graph->nodes.count; node++)
        by_node[node] = frames[graph->nodes.at[node].function];
    free(frames);
    return by_node;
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
    uint32_t *bases = mem_alloc(graph->nodes.count, sizeof *bases), base = STACK_ROOT;
    struct buf name = {0};
    name_process(unfolding, graph, place, &name);
    for (size_t node = 0; unfolding->options.threads && node < graph->nodes.count; node++) {
        uint32_t thread = graph->nodes.at[node].thread;
        if (node == 0 || thread != graph->nodes.at[node - 1].thread)
            base = stack_tree_thread(unfolding->tree, span_of("thread"), thread, buf_span(&name));
        bases[node] = base;
    }
    buf_free(&name);
    return bases;
}

static void free_target(struct stack_target *target)
{
    free(target->frames);
    free(target->bases);
    positions_free(target->positions);
}

// The stack of an invocation at one of its frames.
static uint32_t stack_at(struct stack_tree *tree, uint32_t callers,
                         const struct invocation *invocation, uint32_t frame)
{
    if (invocation->inlined) {
        struct frame_record record = tree->frames.list.at[frame];
        record.inlined = true;
        frame = frames_add_record(&tree->frames, record);
    }
    return stack_tree_child(tree, callers, frame);
}

// An invocation has a stack for each of its lines. `parent` is any of its caller's, and `*stack`
// becomes one of its own.
static bool add_lines(const struct replay *replay, const struct stack_target *target,
                      uint32_t parent, uint32_t *stack)
{
    struct stack_tree *tree = target->tree;
    struct positions *positions = target->positions;
    const struct activation *top = replay->top;
    if (replay->depth)
        parent = stack_at(tree, tree->nodes.at[parent].parent, top[-1].invocation,
                          positions->call_frames[top->invocation->call]);
    positions_take_invocation(positions, replay->graph, top->node, top->invocation);
    if (positions->taken.count == 0)
        *stack = stack_at(tree, parent, top->invocation, target->frames[top->node]);
    bool ok = true;
    for (size_t i = 0; ok && i < positions->taken.count; i++) {
        *stack = stack_at(tree, parent, top->invocation, positions->taken.at[i].frame);
        ok = stack_target_add(target, *stack, positions->taken.at[i].cost);
    }
    return ok;
}

static bool replay_stacks(const struct call_graph *graph, const struct stack_target *target,
                          bool counts_calls)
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
        uint32_t stack = NO_ID;
        if (target->positions) {
            ok = add_lines(&replay, target, parent, &stack);
        } else {
            stack = stack_tree_child(target->tree, parent, target->frames[node]);
            ok = stack_target_add(target, stack, replay.top->invocation->self);
        }
        id_table_set(&path, replay.depth, stack);
        if (counts_calls)
            stack_tree_add_calls(target->tree, stack, replay_calls(&replay));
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
    double budget = (double)unfolding->options.budget * (by_cost + 1 / (double)unfolding->runs) / 2;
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

bool unfold_graph(struct unfolding *unfolding, const struct call_graph *graph, struct place place)
{
    struct stack_tree *tree = unfolding->tree;
    struct span name = buf_span(&graph->event);
    size_t event = unfolding->options.further ? stack_tree_further_event(tree, name) : 0;
    if (!event_use(&tree->events.at[event], name, graph->unit, place))
        return false;
    for (struct span lines = buf_span(&graph->headers); lines.size;)
        intern_add(&tree->headers, span_split(&lines, '\n'));
    tree->calls.inputs += unfolding->options.calls && graph->exact && !graph->lacks_calls;
    unfolding->runs++;
    unfolding->total += (double)graph->total;
    struct stack_target target = {
        unfolding->tree, make_frames(unfolding, graph), make_bases(unfolding, graph, place), place,
        .event = event,  {graph->unit.nanoseconds}};
    if (unfolding->options.lines && graph->lines != GRAPH_NO_LINES)
        target.positions = positions_make(graph, &tree->frames, target.frames);
    size_t size =
        unfolding->waiting_size + graph->nodes.count + graph->calls.count + LEAST_GRAPH_SIZE;
    if (!graph->exact && size < MOST_WAITING) {
        VEC_PUSH(unfolding->waiting,
                 (struct unfolding_graph){call_graph_copy_costs(graph), target});
        unfolding->waiting_size = size;
        return true;
    }
    bool ok = graph->exact
                  ? replay_stacks(graph, &target, unfolding->options.calls)
                  : estimate_waiting(unfolding) && estimate_in_share(unfolding, graph, &target);
    free_target(&target);
    return ok;
}

#define THE_CURE "; self costs are exact; to get true stacks for native code, record with cg-record"

bool unfold_finish(struct unfolding *unfolding)
{
    if (!estimate_waiting(unfolding))
        return false;
    if (unfolding->guesswork.any)
        unfolding->tree->caveats.has[CAVEAT_ESTIMATED] = true;
    if (unfolding->options.further)
        return true;
    double total = unfolding->total;
    double in_cycles = (double)unfolding->guesswork.in_cycles;
    if (in_cycles > total / NOTED_FROM_ONE_IN)
        diag_note("%.0f%% of the cost passes through recursive calls, where the stacks are "
                  "estimated and may be far from the real ones" THE_CURE,
                  100 * in_cycles / total);
    else if (unfolding->guesswork.in_doubt > total / NOTED_FROM_ONE_IN)
        diag_note("the profile has a call graph but no stacks, so the stacks below functions with "
                  "several callers are estimated" THE_CURE);
    return true;
}
