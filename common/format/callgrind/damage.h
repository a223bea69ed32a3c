// What is wrong with a run. It is counted and not reported at once, since what looks like a damaged
// profile may turn out to be the profiled program's output.
#ifndef FORMAT_CALLGRIND_DAMAGE_H
#define FORMAT_CALLGRIND_DAMAGE_H

#include "base/io/input.h"
#include "base/number.h"

// One kind of damage.
struct callgrind_flaw {
    uint64_t count;
    uint64_t sum;                // of the details
    uint64_t first_line, detail; // of the first
};

struct callgrind_damage {
    uint64_t line_number; // of the input, to blame for the next flaw; it outlives the run
    bool cut_off, half_line;
    struct callgrind_flaw bad_lines, overflows, disorder, recordless;
    struct callgrind_flaw extra_ends;     // lines that end a profile, after the one that did
    struct callgrind_flaw negative_costs; // the detail is the cost
    struct callgrind_flaw unknown_ids;    // the id
    struct callgrind_flaw wrong_totals;   // the total stated
    uint64_t wrong_totals_sum;            // and the true one
    uint64_t discrepancy;                 // between those two, over all parts
};

// `flaw` is a field of `damage`.
static inline void callgrind_damage_note(const struct callgrind_damage *damage,
                                         struct callgrind_flaw *flaw, uint64_t detail)
{
    if (flaw->count++ == 0)
        *flaw = (struct callgrind_flaw){1, 0, damage->line_number, detail};
    flaw->sum = add_saturating(flaw->sum, detail);
}

// Where the first of them was.
static inline struct place callgrind_flaw_place(struct callgrind_flaw flaw, const struct input *in)
{
    return (struct place){in->place.file, flaw.first_line};
}

// How much cost the first totals: line that is wrong has beyond the sum.
static inline uint64_t callgrind_damage_shortfall(const struct callgrind_damage *damage)
{
    uint64_t stated = damage->wrong_totals.detail;
    return stated > damage->wrong_totals_sum ? stated - damage->wrong_totals_sum : 0;
}

// Takes note of cost that has been found since a totals: line proved wrong.
void callgrind_damage_make_up(struct callgrind_damage *damage, uint64_t cost);

// Warns of all but overflows, which are an error. `kept` is the cost that was read.
void callgrind_damage_report(const struct callgrind_damage *damage, struct input *in,
                             uint64_t kept);

#endif
