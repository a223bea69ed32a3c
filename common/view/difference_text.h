// A difference as a table for the terminal.
#ifndef VIEW_DIFFERENCE_TEXT_H
#define VIEW_DIFFERENCE_TEXT_H

#include "summary/difference.h"
#include "view/report.h"

// Writes the totals, and a row for each function that the options show.
void difference_write_text(const struct difference *difference,
                           const struct report_options *options, struct output *out);

#endif
