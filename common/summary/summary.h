// Costs summed by function and by call, over any number of runs. It is made from call graphs and
// from stacks, and is what the report, the difference and webgrind show.
#ifndef SUMMARY_SUMMARY_H
#define SUMMARY_SUMMARY_H

#include "base/table/groups.h"
#include "graph/call_graph.h"
#include "names/stable.h"
#include "stacks/caveats.h"
#include "stacks/event.h"

struct summary_function {
    bool recursive;
    bool picked; // by the summary's pattern
    uint64_t self;
    uint64_t inclusive; // recursion counted once
    uint64_t calls;

    // With `by_stable_name`, a family is the functions whose names differ at most in ordinals. The
    // sum of their `inclusive` less `nested` is the cost of them all, counted once.
    uint32_t family; // an id in the summary's `families`
    uint64_t nested; // the part of `inclusive` that is within another of them
};

// The calls from one line of one function to another.
struct summary_link {
    uint32_t caller, callee, line;
    uint64_t count;
    uint64_t inclusive; // of all that runs within them
    // The same, but a call graph counts a call within another again, up to the callee's whole cost.
    uint64_t cost;
};

struct summary_options {
    // Functions to look through, by name or family: their callers are linked straight to their
    // callees.
    const char *const *proxies;
    size_t proxy_count;
    bool without_links; // saves time if no one will ask for them
    bool by_line;       // of stacks: each line of a function stands for a function
    // A function is only its stable name and its file, or its object where it has no file.
    bool by_stable_name;
    bool allows_zero;    // that every cost is zero is no error
    const char *pattern; // of stacks: picks the functions of the frames that it matches; or NULL
};

// It starts as {options}.
struct summary {
    struct summary_options options;

    struct functions identities;
    VEC(struct summary_function) functions; // by id in those
    struct intern families;                 // their names
    VEC(struct summary_link) links;
    struct event event; // with the total, and no values
    VEC(uint64_t) run_totals;
    bool lacks_calls; // some run did not count them
    bool has_graphs;
    bool is_baseline; // so its input has neither stacks nor calls
    struct caveats caveats;
    struct intern headers; // distinct "key: value" lines

    struct idmap link_ids;
    VEC(uint32_t) running; // by family, its functions on the stack that is being summed
    struct name_rules name_rules;
    struct buf scratch;
};

void summary_free(struct summary *summary);

// Its spans have a NUL after them, and live as long as the summary.
static inline struct function summary_identity(const struct summary *summary, size_t id)
{
    return functions_get(&summary->identities, (uint32_t)id);
}

// The id of a function, which is made if it is new. A NUL follows its name.
uint32_t summary_function(struct summary *summary, struct function function);

// For the outermost call of a function on a stack, as it begins and as it ends.
static inline void summary_enter(struct summary *summary, uint32_t id)
{
    if (summary->options.by_stable_name)
        summary->running.at[summary->functions.at[id].family]++;
}

static inline void summary_leave(struct summary *summary, uint32_t id, uint64_t cost)
{
    struct summary_function *function = &summary->functions.at[id];
    if (summary->options.by_stable_name && --summary->running.at[function->family])
        function->nested += cost;
}

// Adds to the link with the same ends and line, and returns its index, or NO_ID if `without_links`.
uint32_t summary_add_link(struct summary *summary, struct summary_link link);

// Begins to load what summary_add_link will read for this link.
void summary_prefetch_link(const struct summary *summary, struct summary_link link);

// Counts one more run, which has the total of `event`. That and the costs so far are brought to one
// unit. Fails as event_match does, blaming `place`, and if the total does not fit.
bool summary_add_run(struct summary *summary, struct event *event, struct place place);

// The same for a run whose total is known to be in whole units. Sets `factor` to what its costs are
// then to be multiplied by.
bool summary_add_whole_run(struct summary *summary, struct span name, struct unit unit,
                           uint64_t total, struct place place, uint64_t *factor);

// Adds lines of the form "key: value".
void summary_add_headers(struct summary *summary, struct span lines);

// Caps each cost at what it can be. Call it after the last run. Fails if there was none.
bool summary_finish(struct summary *summary);

// The links of each function, as indexes into `links`.
struct summary_links {
    struct groups callers, callees;
};

// For summary_links_free to free.
struct summary_links summary_links_make(const struct summary *summary);

void summary_links_free(struct summary_links *links);

#endif
