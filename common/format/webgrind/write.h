// webgrind's preprocessed file. Numbers are 32 bits, little-endian; strings end in a newline.
//
//     file:         version, offset of the headers, functions, an offset for each, the functions,
//                   header lines
//     function, 5:  self, inclusive, invocations, callers, a link for each, file, name
//     function, 7:  line, self, inclusive, invocations, callers, callees, a link for each of both,
//                   file, name
//     link:         function, line, calls, cost
#ifndef FORMAT_WEBGRIND_WRITE_H
#define FORMAT_WEBGRIND_WRITE_H

#include "base/io/output.h"
#include "summary/summary.h"

// Writes version 5 or 7. Costs that pass 32 bits are scaled, and the headers with them. Fails past
// 4 GiB and on a fatal warning, and then writes nothing.
bool webgrind_write(const struct summary *summary, unsigned version, struct output *out);

#endif
