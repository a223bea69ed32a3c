// A difference as a comment for a pull request.
#ifndef VIEW_DIFFERENCE_MARKDOWN_H
#define VIEW_DIFFERENCE_MARKDOWN_H

#include "summary/gate.h"
#include "view/report.h"

// Writes the verdict, each limit that was exceeded, the totals, and the functions that the options
// show.
void difference_write_markdown(const struct difference *difference, const struct gate *gate,
                               const struct report_options *options, struct output *out);

#endif
