// Reads the .jfr files of JDK Flight Recorder and async-profiler.
#ifndef FORMAT_JFR_READ_H
#define FORMAT_JFR_READ_H

#include "format/format.h"

// Its events are those of kinds.h that have samples.
extern const struct format jfr_format;

#endif
