// Reads speedscope's JSON, which py-spy, rbspy, Excimer, dotnet-trace and pyinstrument write.
#ifndef FORMAT_SPEEDSCOPE_READ_H
#define FORMAT_SPEEDSCOPE_READ_H

#include "format/format.h"

// Each profile of a file is a thread. By their units they have the events "time", "bytes" and
// "weight". Reading fails on a cut, and on events that go back in time or do not nest. Frames that
// are never closed, and negative weights, give a warning.
extern const struct format speedscope_format;

#endif
