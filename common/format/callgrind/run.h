// The profile of one process, while it is being read.
#ifndef FORMAT_CALLGRIND_RUN_H
#define FORMAT_CALLGRIND_RUN_H

#include "format/callgrind/header.h"
#include "format/callgrind/php.h"
#include "format/callgrind/xtree.h"

// What the header of a part, which is one dump of one thread, says of its body.
struct callgrind_part {
    unsigned positions;     // numbers before the costs
    unsigned line_position; // which of them is the line, if any is
    unsigned column;        // of the event wanted, among the costs
    bool usual_columns;     // a line number, then the event wanted
    uint32_t thread;
    uint64_t total_before; // of the run's earlier parts
    uint64_t stated_total; // if `has_totals`
    bool has_summary, has_totals;
    bool ended;  // by the line that its profiler writes last
    bool closed; // and what follows is no part of it: the program's output, or another process's
};

// What the lines so far mean for the next. Names are ids in the graph's `names`.
struct callgrind_context {
    uint32_t object, file, inlined_file;
    bool file_is_fresh; // no cost has followed the last fi=, which some profilers write for fl=
    uint32_t next_object, next_file;                  // from cob= and cfi=, or NO_ID
    uint32_t callee_object, callee_file, callee_name; // as of the last cfn=, or NO_ID
    uint64_t line;                                    // that a relative position starts from
    uint64_t call_count;                              // of the last calls=
    enum { EXPECT_COST, EXPECT_CALL_COST, EXPECT_JUMP_SOURCE, EXPECT_LOST_CALL } expected;
};

// The lines since the last fn=.
struct callgrind_record {
    uint32_t name;
    uint32_t node; // NO_ID before its first cost
    bool first;    // of that node
    // For the log of invocations, while the graph is exact.
    uint64_t self;
    VEC(struct graph_call) calls;
};

// Zeroed, it is no run.
struct callgrind_run {
    bool open;
    struct callgrind_origin origin; // of its first header
    struct call_graph graph;
    struct callgrind_aliases objects, files, functions;
    struct buf events;                // of all its parts
    struct buf events_without_choice; // of a part that lacks the one wanted
    bool event_past_limit;

    struct callgrind_part part;
    struct callgrind_context context;
    struct callgrind_record record;
    struct callgrind_damage damage;
    struct rejoin fibers;
    struct php_forks forks;
    struct xtree xtree;
};

// Begins a run where there is none. Self costs are kept by line only if that is wanted.
void callgrind_run_open(struct callgrind_run *run, struct callgrind_origin origin,
                        bool wants_lines);

// Goes on from a PHP process that has been handed over to the next that shares its file and ids.
void callgrind_run_fork(struct callgrind_run *run);

// Frees the run, and leaves none.
void callgrind_run_close(struct callgrind_run *run);

#endif
