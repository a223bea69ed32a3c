// A difference as one JSON object.
#ifndef VIEW_DIFFERENCE_JSON_H
#define VIEW_DIFFERENCE_JSON_H

#include "summary/gate.h"
#include "view/report.h"

// Fails, and writes nothing, if a total is too large for a JSON integer.
bool difference_write_json(const struct difference *difference, const struct gate *gate,
                           const struct report_options *options, struct output *out);

#endif
