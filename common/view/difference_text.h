// A difference as a table for the terminal.
#ifndef VIEW_DIFFERENCE_TEXT_H
#define VIEW_DIFFERENCE_TEXT_H

#include "summary/difference.h"
#include "view/report.h"

// Leaves out the functions whose self and inclusive costs both changed by less than `least`.
void difference_write_text(const struct difference *difference,
                           const struct report_options *options, uint64_t least,
                           struct output *out);

#endif
