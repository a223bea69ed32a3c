// A report in whichever form its options ask for.
#ifndef VIEW_REPORT_WRITE_H
#define VIEW_REPORT_WRITE_H

#include "view/report.h"

// Fails as report_make and report_write_json do.
bool report_write(const struct summary *summary, const struct report_options *options,
                  struct output *out);

#endif
