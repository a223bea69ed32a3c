// VisualVM's and NetBeans' CPU snapshots, as stacks.
#ifndef FORMAT_NPS_READ_H
#define FORMAT_NPS_READ_H

#include "format/format.h"

// The events are time and cpu, in microseconds. A snapshot of ours is read in the unit that it was
// made from, unless that was a time. Reading fails on any damage.
extern const struct format nps_format;

#endif
