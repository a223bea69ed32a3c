// A faster way through the lines that make up nearly all of Xdebug's files.
#ifndef FORMAT_CALLGRIND_XDEBUG_H
#define FORMAT_CALLGRIND_XDEBUG_H

#include "format/callgrind/run.h"

// Takes as many of Xdebug's usual lines as follow at `p`, and returns where they end.
const char *callgrind_read_xdebug(struct callgrind_run *run, const char *p);

#endif
