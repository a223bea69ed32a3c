#include "format/callgrind/fork_detect.h"

// With --separate-callers a name goes on after an apostrophe, and a symbol's version after an @.
static bool names_fork(struct span name)
{
    static const char *const forks[] = {"fork",  "__fork", "__libc_fork",
                                        "_Fork", "vfork",  "__vfork"};
    name = span_split(&name, '\'');
    return span_is_one_of(span_split(&name, '@'), forks, COUNT_OF(forks));
}

// Whether a call of fork began in this run. One with a count of 0 was under way when the counters
// were zeroed. Cachegrind has no calls to ask.
static bool has_forked(const struct call_graph *graph)
{
    bool *is_fork = mem_alloc(graph->nodes.count, sizeof *is_fork), found = false;
    for (size_t node = 0; node < graph->nodes.count; node++)
        found |= is_fork[node] = names_fork(call_graph_name(graph, graph->nodes.at[node].name));
    for (size_t i = 0; found && i < graph->calls.count; i++)
        found = !is_fork[graph->calls.at[i].callee] || graph->calls.at[i].count > 0;
    free(is_fork);
    return found;
}

// The most cost that the run can have in common with the earlier ones of its command.
static uint64_t add_costs(struct fork_detect *forks, const struct call_graph *graph,
                          uint32_t command)
{
    uint64_t *by_name = mem_alloc(intern_count(&graph->names), sizeof *by_name), common = 0;
    for (size_t node = 0; node < graph->nodes.count; node++)
        by_name[graph->nodes.at[node].name] += graph->nodes.at[node].self;
    for (uint32_t name = 0; name < intern_count(&graph->names); name++) {
        if (by_name[name] == 0)
            continue;
        struct idmap_key key = {intern_add(&forks->names, call_graph_name(graph, name)), command};
        uint32_t id = idmap_add(&forks->cost_ids, key, forks->costs.count);
        if (id == forks->costs.count)
            VEC_PUSH(forks->costs, 0);
        common += MIN(forks->costs.at[id], by_name[name]);
        forks->costs.at[id] = MAX(forks->costs.at[id], by_name[name]);
    }
    free(by_name);
    return common;
}

void fork_detect_check(struct fork_detect *forks, const struct call_graph *graph,
                       struct place place)
{
    if (!has_forked(graph))
        return;
    uint32_t command = intern_add(&forks->commands, call_graph_name(graph, graph->command));
    if (command == forks->last_runs.count)
        VEC_PUSH(forks->last_runs, (struct fork_detect_run){0});
    struct fork_detect_run last = forks->last_runs.at[command];
    forks->last_runs.at[command] = (struct fork_detect_run){graph->pid, graph->total};
    uint64_t common = add_costs(forks, graph, command);
    // Parent and child take different turns, so an equal total is the same program run again.
    if (common && last.total != graph->total && (last.pid != graph->pid || graph->pid == 0))
        diag_warn_loss(place,
                       (struct loss){"a cost of up to # is counted more than once; record with "
                                     "cg-record, or with Callgrind's --dump-before=fork",
                                     common},
                       "the profile of each forked process repeats the work done before the fork");
}

void fork_detect_free(struct fork_detect *forks)
{
    intern_free(&forks->commands);
    intern_free(&forks->names);
    free(forks->last_runs.at);
    idmap_free(&forks->cost_ids);
    free(forks->costs.at);
}
