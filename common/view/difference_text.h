// A difference as a table for the terminal.
#ifndef VIEW_DIFFERENCE_TEXT_H
#define VIEW_DIFFERENCE_TEXT_H

#include "view/report.h"
#include "view/table.h"
#include "view/verdict.h"

// Writes the totals, the verdict, and a row for each function that the options show.
void difference_write_text(const struct difference *difference, const struct gate *gate,
                           const struct report_options *options, struct output *out);

// The parts that Markdown shares with it.

// Adds the totals and their change, as in "200 to 230 of Ir, +30 (+15.00%)".
void difference_add_totals(struct buf *out, const struct difference *difference,
                           const struct report_options *options, verdict_quoter *quote);

// Adds a line for each thing that explains or qualifies the figures.
void difference_add_caveats(struct buf *out, const struct difference *difference,
                            const struct report_options *options);

// The sentence that stands in place of a table without rows.
const char *difference_no_change(const struct gate *gate);

// Columns with a `spare` up to this are the first to go, and Markdown never has them.
enum { DIFFERENCE_MINOR_COLUMNS = 2 };

// The last column has the names.
struct table difference_table(const struct difference *difference,
                              const struct report_options *options);

#endif
