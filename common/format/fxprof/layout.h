// What the writer and the reader of processed profiles agree on.
#ifndef FORMAT_FXPROF_LAYOUT_H
#define FORMAT_FXPROF_LAYOUT_H

// The type of weights that are milliseconds. The viewer's others are UNIT_SAMPLES and UNIT_BYTES.
#define FXPROF_MILLISECONDS "tracing-ms"

// The key of `meta` under which we write the lines of format/header.h, as an array.
#define FXPROF_HEADER "profpipe"

// The name and the id of two threads that we add. The first has the sum of all others, since the
// viewer ignores weights when it merges threads itself. The second has stacks of no known thread.
#define FXPROF_ALL_THREADS "all threads"
#define FXPROF_NO_THREAD "no thread"

// Before the id that we add to the name of a thread, if others have the same.
#define FXPROF_TID_SUFFIX " tid="

// Our id for a thread, or a process, that has none.
#define FXPROF_NO_ID "none"

#endif
