// What a gate has found, in sentences that the terminal and Markdown share.
//
//     fail, 2 of 3 limits exceeded
//     over the limit of 10%: tax grew by 30 (+30.00%), from 100 to 130
//     over the limit of 2%: the total grew by 20 (+10.00%), from 200 to 220; the self cost ...
#ifndef VIEW_VERDICT_H
#define VIEW_VERDICT_H

#include "summary/gate.h"

// Adds a name or a pattern so that it stays text, on one line.
typedef void verdict_quoter(struct buf *out, struct span text);

// The verdict_quoter for a terminal. It shortens a very long name.
void verdict_add_name(struct buf *out, struct span name);

// Adds the change in percent of the old cost, as in "+2.50%", or "new" or "gone".
void verdict_add_percent(struct buf *out, struct difference_cost cost);

// "pass" or "fail"; NULL if there is no limit.
const char *verdict_word(const struct gate *gate);

// Adds that word, and how many of the limits held or were exceeded. There is at least one.
void verdict_add_outcome(struct buf *out, const struct gate *gate);

// The breach to look at first, or NULL.
const struct gate_breach *verdict_first_breach(const struct gate *gate);

// Adds a line for each breach, which begins with `prefix`. Past 20 for one limit they are counted.
void verdict_add_breaches(struct buf *out, const struct gate *gate,
                          const struct difference *difference, const char *prefix,
                          verdict_quoter *quote);

// Prints those lines as errors.
void verdict_print_breaches(const struct gate *gate, const struct difference *difference);

#endif
