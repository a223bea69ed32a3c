// Where the writer gets the text of source files, for the viewer's source view.
#ifndef FORMAT_FXPROF_SOURCES_H
#define FORMAT_FXPROF_SOURCES_H

#include "base/text/span.h"

// Zeroed, it has no file.
struct fxprof_sources {
    // The text holds until the next call, and is empty if there is none. The path has a NUL after
    // it.
    struct span (*read)(void *context, struct span path);
    void *context;
};

#endif
