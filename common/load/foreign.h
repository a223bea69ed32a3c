// Formats that no tool reads, and that are known only so that a refusal can name them.
#ifndef LOAD_FOREIGN_H
#define LOAD_FOREIGN_H

#include "base/text/span.h"

struct foreign_format {
    const char *description; // NULL for none that is known
    const char *advice;      // may be NULL
};

// What `head`, the start of an input that is not all collapsed stacks, seems to be.
struct foreign_format foreign_identify(struct span head);

#endif
