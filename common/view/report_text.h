// A report as tables for the terminal.
#ifndef VIEW_REPORT_TEXT_H
#define VIEW_REPORT_TEXT_H

#include "view/report.h"

void report_write_text(const struct report *report, struct output *out);

#endif
