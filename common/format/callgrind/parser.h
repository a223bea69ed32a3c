// What the files of the callgrind reader share:
//
//     callgrind.c          the lines of a body, with callgrind_numbers.h and callgrind_aliases.c
//     callgrind_xdebug.c   a faster way through the lines that make up nearly all of Xdebug's files
//     callgrind_record.h   what the lines of either add to the graph
//     callgrind_headers.c  all other lines
//     callgrind_runs.c     where runs and parts begin and end, and what is said of their damage
//     callgrind_names.c    from names to functions
#ifndef FORMAT_CALLGRIND_PARSER_H
#define FORMAT_CALLGRIND_PARSER_H

#include "format/callgrind/read.h"
#include "format/sniff.h"

// From CREATOR_VALGRIND on, these are the writers whose habits are known.
enum creator {
    CREATOR_UNNAMED,
    CREATOR_OTHER,
    CREATOR_VALGRIND,
    CREATOR_CACHEGRIND,
    CREATOR_XDEBUG
};

// A block of header lines. What it means is decided when the body after it begins.
struct header {
    bool marked; // by CALLGRIND_MARKER
    bool opens;  // it has a line that only the start of a file has
    bool numbered, has_events, has_positions, has_summary;
    enum creator creator;
    uint64_t pid, part, thread;
    struct buf events, positions, totals;
    struct buf lines; // those that describe the run
    uint64_t junk;    // lines that are no part of a profile
};

// A kind of damage. It is counted and not reported at once, since what looks like a damaged
// profile may turn out to be the profiled program's output.
struct damage {
    uint64_t count, first_line;
    uint64_t detail; // of the first
};

// Larger ids go to a hash table, so that one wild number cannot claim gigabytes.
#define SMALL_ALIASES (1U << 22)

// The names that "(n)" stands for.
struct aliases {
    struct id_table small;
    struct idmap large;
};

// The profile of one process, in one or more parts.
struct run {
    bool open;
    struct header first; // without its buffers
    struct call_graph graph;
    struct aliases objects, files, functions;

    // The part being read.
    unsigned positions, line_position, column;
    bool usual_columns; // a line number, then the event wanted
    uint32_t thread;
    uint64_t total_before_part, stated_total;
    bool has_summary, has_totals;
    bool closed; // by Valgrind's "totals:", after which the program may print again

    // Where the body stands.
    uint32_t object, file, inlined_file, node;
    bool first_record;               // of that node
    uint32_t next_object, next_file; // from cob= and cfi=, or NO_ID
    uint32_t callee_object, callee_file, callee_name;
    uint64_t line, call_count;
    enum { EXPECT_COST, EXPECT_CALL_COST, EXPECT_JUMP_SOURCE, EXPECT_LOST_CALL } expected;

    // The record being read, while the graph is exact.
    uint64_t record_self;
    bool record_has_cost;
    VEC(uint32_t) record_calls;

    bool cut_off, half_line;
    struct buf events;                // of all its parts
    struct buf events_without_choice; // of a part that lacks the one wanted
    struct damage bad_lines, negative_costs, unknown_ids, overflows, disorder, wrong_totals;
    uint64_t wrong_totals_sum;
};

struct parser {
    struct callgrind_reader *reader;
    struct input *in;
    uint64_t line_number;
    bool in_body; // cost lines count; otherwise `header` is being gathered
    bool failed, found;
    bool saw_header, saw_idle_part;
    struct header header;
    struct run run;
};

static inline void note_damage(const struct parser *parser, struct damage *damage, uint64_t detail)
{
    if (damage->count++ == 0)
        *damage = (struct damage){1, parser->line_number, detail};
}

// Reads "name", "(id) name" or "(id)", in any spelling. False, in silence, if the profile's marker
// follows, which makes the line the program's own output.
bool callgrind_read_name(struct parser *parser, struct span line, struct aliases *aliases,
                         uint32_t *name);

// The id of FRAME_UNKNOWN among the run's names.
uint32_t callgrind_unknown_name(struct run *run);

void callgrind_free_aliases(struct aliases *aliases);

// Takes as many of Xdebug's usual lines as follow at `p`, and returns where they end.
const char *callgrind_read_xdebug(struct parser *parser, const char *p);

// Takes any line that is no line of a body.
void callgrind_other_line(struct parser *parser, struct span line);

// Forgets the header gathered.
void callgrind_clear_header(struct header *header);

// Acts on the header gathered: goes on with the run, or starts a part or another run. False, in
// silence, if there is nothing for a body to belong to.
bool callgrind_apply_header(struct parser *parser);

// Takes the numbers of a "totals:" line for the part being read.
void callgrind_state_totals(struct run *run, struct span numbers);

// Acts on the header gathered, now that `line` of a body has come, and says whether it counts.
bool callgrind_begin_body(struct parser *parser, struct span line);

// Takes note of a last line that has no newline, and says whether it can be trusted to be whole.
bool callgrind_last_line_is_whole(struct parser *parser, struct span line);

// Hands over the last run, and frees the parser's memory.
void callgrind_end_input(struct parser *parser);

// Gives every node its function. Only Valgrind writes recursion and callers into names.
void callgrind_name_functions(struct call_graph *graph, bool from_valgrind);

#endif
