// Costs summed by function and by call, over any number of runs. It is made from a call graph or
// from stacks, and is what the report and webgrind show.
#ifndef SUMMARY_SUMMARY_H
#define SUMMARY_SUMMARY_H

#include "base/table/groups.h"
#include "graph/call_graph.h"

// Names and files are ids in the summary's `names`.
struct summary_function {
    uint32_t file, name, line;
    bool recursive;
    bool picked; // by the summary's pattern
    uint64_t self;
    uint64_t inclusive; // recursion counted once
    uint64_t calls;
};

// The caller sets the first four fields, and zeroes the rest.
struct summary {
    // Functions to look through, by name or family: their callers are linked straight to their
    // callees.
    struct intern proxies;
    bool without_links;  // saves time if no one will ask for them
    bool by_line;        // of stacks: each source line stands for a function
    const char *pattern; // of stacks: picks the functions of the frames that it matches; or NULL

    struct intern names;
    VEC(struct summary_function) functions;
    VEC(struct graph_call) links; // between functions
    uint64_t total;
    VEC(uint64_t) run_totals;
    struct buf event;
    uint64_t nanoseconds;  // in one of that, or 0 if it is no time
    unsigned decimals;     // a cost of 1 is 10^-decimals of the event
    bool from_stacks;      // then calls are not counted, and the event is only a unit, or empty
    struct intern headers; // distinct "key: value" lines

    struct idmap function_ids, link_ids;
};

void summary_free(struct summary *summary);

// It has a NUL after it, and lives as long as the summary.
static inline struct span summary_name(const struct summary *summary, uint32_t name)
{
    return intern_get(&summary->names, name);
}

// The id of a function, which is made if it is new. Its strings are ids in the summary's `names`;
// the object only tells namesakes apart.
uint32_t summary_function(struct summary *summary, struct graph_function function);

// Adds to the link with the same ends and line, and returns its index, or NO_ID if `without_links`.
uint32_t summary_add_link(struct summary *summary, struct graph_call link);

// Counts one more run. Fails, blaming `place`, if its event differs from that of the runs before,
// or the total does not fit.
bool summary_add_run(struct summary *summary, struct span event, struct unit unit, uint64_t total,
                     struct place place);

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
