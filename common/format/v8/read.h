// Reads the .cpuprofile and .heapprofile files of V8, which Node, Deno and Chrome write.
#ifndef FORMAT_V8_READ_H
#define FORMAT_V8_READ_H

#include "format/format.h"

// A CPU profile has the events "time" and "samples", or only the second if it has no times. Idle
// time is left out, with a note. A heap profile has the event "live", in bytes. Only a CPU
// profile's self costs have lines. Reading fails on a cut, and on nodes that are no tree.
extern const struct format v8_format;

#endif
