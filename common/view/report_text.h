// A report as tables for the terminal.
#ifndef VIEW_REPORT_TEXT_H
#define VIEW_REPORT_TEXT_H

#include "view/report.h"
#include "view/table.h"

// Writes the heading and one table, or with a pattern each function with its callers and callees.
void report_write_text(const struct report *report, struct output *out);

// The parts that the tree and the difference share with it.

// The command, if it is known, the total, what it counts, and the caveats.
// Returns the number of its lines.
size_t report_write_heading(const struct summary *summary, const struct report_options *options,
                            struct output *out);

// How costs are shown: as times or sizes if they are, unless the options say `raw`.
struct unit_scale report_scale(const struct event *event, const struct report_options *options);

// Adds a cost to any text as amount_add does, or as a plain number if the options say `raw`.
void report_add_amount(const struct event *event, const struct report_options *options,
                       struct buf *out, uint64_t cost);

// Begins a cell with the sign of a figure that is `approximate`, if it is.
void report_mark(struct table *table, bool approximate);

enum report_cost { REPORT_SELF, REPORT_INCLUSIVE };

// A cost takes two columns under one heading: the amount, and its share of the total.
void report_add_cost_columns(struct table *table, unsigned spare_amount, struct table_column share);

// Adds the two cells. The first is empty if the options say `percent`.
void report_add_cost(const struct summary *summary, const struct report_options *options,
                     struct table *table, enum report_cost kind, uint64_t cost);

// Adds a cost's share of the total to any text, as in "~12.5%".
void report_add_share(const struct summary *summary, const struct report_options *options,
                      struct buf *out, enum report_cost kind, uint64_t cost);

// Adds what is counted, as in " Ir" or " of cpu-clock", unless the amounts show it.
void report_add_event(const struct event *event, const struct report_options *options,
                      struct buf *out);

// The runtime of the profile's language, if it leads a table that begins with `names`; else NULL.
const struct runtime *report_leading_runtime(const struct summary *summary,
                                             const struct span *names, size_t count);

enum { REPORT_ADVICE_LINES = 2 };

// Says how to hide that runtime, unless it is NULL.
void report_write_advice(const struct runtime *runtime, const struct report_options *options,
                         struct output *out);

#endif
