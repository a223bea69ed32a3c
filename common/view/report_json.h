// A report as one JSON object.
#ifndef VIEW_REPORT_JSON_H
#define VIEW_REPORT_JSON_H

#include "view/report.h"

// Fails, and writes nothing, if the total is too large for a JSON integer.
bool report_write_json(const struct report *report, struct output *out);

#endif
