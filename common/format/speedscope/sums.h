// The weights of a speedscope file, summed by stack. Its numbers are any decimals in any of its
// units, so they are summed exactly, and only then get the unit that the tree will have.
#ifndef FORMAT_SPEEDSCOPE_SUMS_H
#define FORMAT_SPEEDSCOPE_SUMS_H

#include "base/io/json_read.h"
#include "format/format.h"

// Times, bytes, and numbers without a unit. Each is an event of its own.
enum { SPEEDSCOPE_KINDS = 3 };

struct speedscope_sum {
    wide_t value; // in the decimals of json_fixed_t; of nanoseconds for a time
    uint32_t node;
};

// The weights of one kind.
struct speedscope_column {
    const char *name;
    uint64_t nanoseconds; // in the shortest unit of its profiles; 0 unless they are times
    wide_t total;
    VEC(struct speedscope_sum) sums;
    struct idmap by_node;
};

// It starts zeroed.
struct speedscope_sums {
    struct speedscope_column columns[SPEEDSCOPE_KINDS]; // in the order of the file
    size_t count;
    struct speedscope_column *current;
    uint64_t factor; // for the current profile's weights
};

// Begins a profile. Fails, blaming `place`, on a unit that the format does not have.
bool speedscope_sums_begin(struct speedscope_sums *sums, struct span unit, struct place place);

// Adds one of its weights. Fails past the limit on the total.
bool speedscope_sums_add(struct speedscope_sums *sums, uint32_t node, wide_t weight,
                         struct place place);

// Adds the events that the user wants to the tree; by default, the first that has any weight. Times
// keep their unit if they are whole in it. Otherwise they get a shorter one, down to nanoseconds.
// Fails as columns_choose does, and past the limit on a total.
bool speedscope_sums_commit(struct speedscope_sums *sums, const struct reading *reading,
                            struct place place);

void speedscope_sums_free(struct speedscope_sums *sums);

#endif
