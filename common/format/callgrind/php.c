#include "format/callgrind/php.h"

void php_reserve_names(struct call_graph *graph)
{
    static const char *const names[] = {
        [PHP_FORK] = "php::pcntl_fork",          [PHP_FIBER_SUSPEND] = "php::Fiber::suspend",
        [PHP_FIBER_START] = "php::Fiber->start", [PHP_FIBER_RESUME] = "php::Fiber->resume",
        [PHP_FIBER_THROW] = "php::Fiber->throw",
    };
    for (size_t id = PHP_FORK; id < PHP_NAMES_END; id++)
        intern_add(&graph->names, span_of(names[id]));
}

uint32_t php_internal_file(const struct call_graph *graph)
{
    uint32_t file = intern_find(&graph->names, span_of("php:internal"));
    return file == NO_ID ? GRAPH_NO_NAME : file;
}

void php_note_fork(struct php_forks *forks, struct span line)
{
    line = input_strip_line(line);
    if (intern_find(&forks->lines, line) == NO_ID)
        forks->repeating = false;
    if (forks->last.size)
        intern_add(&forks->lines, buf_span(&forks->last));
    buf_set(&forks->last, line);
    forks->has_forked = true;
}

// The longest record, which is {main}, took as long as all that ran meanwhile. What the other
// records leave of that is the switching itself, and the time of fibers that never returned. It is
// all that the switches into a fiber keep. Switches wait to be rejoined, so all are unclaimed.
static void correct_switches(struct call_graph *graph)
{
    uint64_t longest = 0, working = graph->total, entering = 0;
    for (size_t i = 0; i < graph->unclaimed.count; i++) {
        struct unclaimed record = graph->unclaimed.at[i];
        uint32_t name = graph->nodes.at[record.node].name;
        uint64_t *self = &graph->invocations.at[record.invocation].self;
        longest = MAX(longest, record.cost);
        if (!php_is_switch(name))
            continue;
        working -= *self;
        if (name == PHP_FIBER_SUSPEND)
            *self = 0;
        entering += *self;
    }
    if (longest >= working + entering)
        return;
    struct scaler scaler = scaler_make(longest - MIN(working, longest), MAX(entering, 1));
    for (size_t i = 0; i < graph->unclaimed.count; i++) {
        struct unclaimed record = graph->unclaimed.at[i];
        uint64_t *self = &graph->invocations.at[record.invocation].self;
        if (php_is_switch(graph->nodes.at[record.node].name))
            *self = scaler_next(&scaler, *self);
    }
}

// The self cost of the callers of a later process's first record, which is its fork.
static uint64_t cost_above_fork(const struct call_graph *graph)
{
    struct replay replay = replay_begin(graph);
    while (replay.invocations_left)
        replay_next(&replay);
    uint64_t cost = 0;
    for (size_t depth = 0; depth < replay.depth; depth++)
        cost += replay.stack.at[depth].invocation->self;
    replay_end(&replay);
    return cost;
}

bool php_finish(struct php_forks *forks, struct rejoin *fibers, struct call_graph *graph)
{
    bool switched = fibers->waiting;
    if (switched && graph->exact)
        correct_switches(graph);
    bool all_met = rejoin_finish(fibers, graph) == 0;
    if (graph->exact && (switched || forks->later))
        invocations_recount(graph);
    if (graph->exact && forks->later)
        forks->shared = add_saturating(forks->shared, cost_above_fork(graph));
    return all_met || forks->later;
}
