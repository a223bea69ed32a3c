#include "graph/invocations.h"

void invocations_recount(struct call_graph *graph)
{
    for (size_t node = 0; node < graph->nodes.count; node++)
        graph->nodes.at[node].self = 0;
    for (size_t i = 0; i < graph->calls.count; i++)
        graph->calls.at[i].cost = 0;
    struct replay replay = replay_begin(graph);
    for (enum replay_step step; (step = replay_next(&replay));) {
        const struct invocation *invocation = replay.top->invocation;
        if (step == REPLAY_ENTER) {
            graph->nodes.at[replay.top->node].self += invocation->self;
        } else if (replay.depth) {
            uint64_t *cost = &graph->calls.at[invocation->call].cost;
            *cost = add_saturating(*cost, replay_cost(&replay));
        }
    }
    graph->total = replay.cost_so_far;
    replay_end(&replay);
}
